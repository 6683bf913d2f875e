package io.reviewloop.github;

import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.Clients;
import io.reviewloop.testing.TestClock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A test of the client alone, over HTTP. Each has a sandbox of its own, with one pull request. */
abstract class AgainstTheSandbox {
    final TestClock clock = new TestClock();
    Sandbox sandbox;
    FakePullRequest pr;

    @BeforeEach
    void startSandbox(@TempDir Path folder) throws IOException {
        sandbox = Sandbox.start(folder, clock, Sandbox.Schema.CURRENT);
        pr = sandbox.createRepository("harbour/ferry", Map.of("README.md", "# Ferry\n"))
                .openPullRequest("Edit", Map.of("a.txt", "a\n"));
    }

    @AfterEach
    void stopSandbox() {
        sandbox.close();
    }

    GitHub client(String token, WritePacer.Limits limits) {
        return new GitHubs(Clients.setup(sandbox.url(), limits, clock), Clients.token(token), null).byToken();
    }
}

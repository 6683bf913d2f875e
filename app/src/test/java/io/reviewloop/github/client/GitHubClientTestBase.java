package io.reviewloop.github.client;

import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.TestGitHubClients;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/**
 * The base of tests that call the GitHub client alone, over HTTP. Each test gets its own sandbox with one pull request.
 */
public abstract class GitHubClientTestBase {
    public final TestClock clock = new TestClock();
    public Sandbox sandbox;
    public FakePullRequest pr;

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

    public GitHubClient client(String token, WritePacer.Limits limits) {
        return new GitHubClientRegistry(
                        TestGitHubClients.setup(sandbox.url(), limits, clock), TestGitHubClients.token(token), null)
                .userTokenClient();
    }
}

package io.reviewloop.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubs;
import io.reviewloop.sandbox.Faults.Fault;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.Clients;
import io.reviewloop.testing.TestClock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** One sweep's batches, against the sandbox over HTTP. */
class ProbingTest {
    private static final List<String> FIRST = List.of("a", "b", "c", "d", "e");
    private static final List<String> SECOND = List.of("f", "g");

    private final List<List<String>> sent = new ArrayList<>();
    private Sandbox sandbox;
    private GitHub github;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        var clock = new TestClock();
        sandbox = Sandbox.start(folder, clock, Sandbox.Schema.CURRENT);
        github = new GitHubs(Clients.setup(sandbox.url(), Clients.UNPACED, clock), Clients.token(Sandbox.TOKEN), null)
                .byToken();
    }

    @AfterEach
    void stop() {
        sandbox.close();
    }

    private Probing sweep() {
        return Probing.of(github, List.of(FIRST, SECOND), batch -> {
            sent.add(batch);
            return github.probe(batch).points();
        });
    }

    @Test
    void halfOfAFailedBatchIsTriedAfterTheRest() {
        sandbox.faults().once("nodes", Fault.BAD_GATEWAY);

        assertThat(sweep().rateLimited()).isFalse();

        assertThat(sent).hasSize(3).startsWith(FIRST, SECOND);
        assertThat(sent.get(2)).hasSize(3).isSubsetOf(FIRST).doesNotHaveDuplicates();
    }

    @Test
    void aSecondFailureIsTakenForAnOutage() {
        sandbox.faults().always("nodes", Fault.BAD_GATEWAY);

        assertThat(sweep().points()).as("failures are paid for").isGreaterThanOrEqualTo(2);

        assertThat(sent).containsExactly(FIRST, SECOND);
    }

    @Test
    void theExtraPointsOfATimeOutArePaidForToo() {
        assertThat(sweep().points()).isEqualTo(2);
        sandbox.faults().once("nodes", Fault.TIME_OUT);

        assertThat(sweep().points())
                .as("three batches, the penalty, and asking what is left")
                .isEqualTo(3 + 100 + 1);
    }

    @Test
    void aRateLimitEndsTheSweep() {
        sandbox.faults().once("nodes", Fault.SECONDARY_LIMIT);

        assertThat(sweep()).isEqualTo(new Probing(0, true));

        assertThat(sent).containsExactly(FIRST);
    }
}

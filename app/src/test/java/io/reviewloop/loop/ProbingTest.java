package io.reviewloop.loop;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubs;
import io.reviewloop.model.NodeId;
import io.reviewloop.sandbox.Faults.Fault;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.Clients;
import io.reviewloop.testing.TestClock;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One sweep's batches, against the sandbox over HTTP. */
class ProbingTest {
    private static final List<NodeId> FIRST =
            List.of(new NodeId("a"), new NodeId("b"), new NodeId("c"), new NodeId("d"), new NodeId("e"));
    private static final List<NodeId> SECOND = List.of(new NodeId("f"), new NodeId("g"));

    private final List<List<NodeId>> sent = new ArrayList<>();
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

        assertThat(sweep().points()).as("three batches and the penalty").isEqualTo(3 + 100);
    }

    @ParameterizedTest
    @CsvSource({"BAD_GATEWAY, 103", "FORBIDDEN, 1"})
    void aFailureIsNotChargedWithAllThatOthersHaveSpent(Fault fault, int points) {
        sweep();
        var anotherProgram = new ServiceClient(sandbox.url(), Sandbox.TOKEN);
        IntStream.range(0, 120)
                .forEach(call -> anotherProgram.post("/api/graphql", Map.of("query", "{ viewer { login } }")));
        sandbox.faults().once("nodes", fault);

        assertThat(sweep().points()).isEqualTo(points);
    }

    @Test
    void aRateLimitEndsTheSweep() {
        sandbox.faults().once("nodes", Fault.SECONDARY_LIMIT);

        assertThat(sweep()).isEqualTo(new Probing(0, true));

        assertThat(sent).containsExactly(FIRST);
    }
}

package io.reviewloop.loop.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.FaultInjector.Fault;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.TestGitHubClients;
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

/** Tests the batches of one polling interval, against the sandbox over HTTP. */
class ProbeResultTest {
    private static final List<NodeId> FIRST =
            List.of(new NodeId("a"), new NodeId("b"), new NodeId("c"), new NodeId("d"), new NodeId("e"));
    private static final List<NodeId> SECOND = List.of(new NodeId("f"), new NodeId("g"));

    private final List<List<NodeId>> sent = new ArrayList<>();
    private Sandbox sandbox;
    private GitHubClient github;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        var clock = new TestClock();
        sandbox = Sandbox.start(folder, clock, Sandbox.Schema.CURRENT);
        github = new GitHubClientRegistry(
                        TestGitHubClients.setup(sandbox.url(), TestGitHubClients.UNPACED, clock),
                        TestGitHubClients.token(Sandbox.TOKEN),
                        null)
                .userTokenClient();
    }

    @AfterEach
    void stop() {
        sandbox.close();
    }

    private ProbeResult poll() {
        return ProbeResult.sendBatches(github, List.of(FIRST, SECOND), batch -> {
            sent.add(batch);
            return github.probe(batch).points();
        });
    }

    @Test
    void halfOfAFailedBatchIsTriedAfterTheRest() {
        sandbox.faults().once("nodes", Fault.BAD_GATEWAY);

        assertThat(poll().rateLimited()).isFalse();

        assertThat(sent).hasSize(3).startsWith(FIRST, SECOND);
        assertThat(sent.get(2)).hasSize(3).isSubsetOf(FIRST).doesNotHaveDuplicates();
    }

    @Test
    void aSecondFailureIsTakenForAnOutage() {
        sandbox.faults().always("nodes", Fault.BAD_GATEWAY);

        assertThat(poll().points()).as("failures are paid for").isGreaterThanOrEqualTo(2);

        assertThat(sent).containsExactly(FIRST, SECOND);
    }

    @Test
    void theExtraPointsOfATimeOutAreCounted() {
        assertThat(poll().points()).isEqualTo(2);
        sandbox.faults().once("nodes", Fault.TIME_OUT);

        assertThat(poll().points()).as("three batches and the penalty").isEqualTo(3 + 100);
    }

    @ParameterizedTest
    @CsvSource({"BAD_GATEWAY, 103", "FORBIDDEN, 1"})
    void aFailureIsNotChargedForPointsThatOtherProgramsSpent(Fault fault, int points) {
        poll();
        var anotherProgram = new ServiceRestClient(sandbox.url(), Sandbox.TOKEN);
        IntStream.range(0, 120)
                .forEach(call -> anotherProgram.post("/api/graphql", Map.of("query", "{ viewer { login } }")));
        sandbox.faults().once("nodes", fault);

        assertThat(poll().points()).isEqualTo(points);
    }

    @Test
    void aRateLimitSkipsTheRemainingBatches() {
        sandbox.faults().once("nodes", Fault.SECONDARY_LIMIT);

        assertThat(poll()).isEqualTo(new ProbeResult(0, true));

        assertThat(sent).containsExactly(FIRST);
    }
}

package io.reviewloop.github.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.github.ratelimit.WritePacingRules;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.CodingAgentEndpoint;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.Sandbox;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the REST client for coding agent tasks, against the sandbox over HTTP. */
class AgentTaskClientTest extends GitHubClientTestBase {
    private static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);

    private GitHubClient github;

    @BeforeEach
    void start() {
        github = client(Sandbox.TOKEN, new WritePacer.Limits(Duration.ZERO, 2, 2));
    }

    private GitHubAgentTask startOn(String branch) {
        var started = new AtomicReference<GitHubAgentTask>();
        assertThat(tryToStartOn(branch, started::set)).isEmpty();
        return started.get();
    }

    private Optional<WritePacingRules.RetryLater> tryToStartOn(String branch, Consumer<GitHubAgentTask> started) {
        return github.agentTasks()
                .start(REF, branch, "Fix it", new AgentTaskClient.AgentOptions("", ""), () -> {}, started);
    }

    @Test
    void theAddressFollowsFromTheHost() {
        assertThat(Stream.of("https://GitHub.com", "https://acme.ghe.com", "https://git.example.com:8443")
                        .map(web -> new GitHubHost(URI.create(web)).rest().toString()))
                .containsExactly(
                        "https://api.github.com", "https://api.acme.ghe.com", "https://git.example.com:8443/api/v3");
    }

    @Test
    void aTaskIsFoundByItsBranchOnceItHasASession() {
        Instant since = clock.instant().minusSeconds(5);
        GitHubAgentTask task = startOn("feature/1");
        startOn("main");

        assertThat(github.agentTasks().find(REF, "feature/1", since)).isEmpty();
        assertThat(github.agentTasks().find(REF, "feature/1", since))
                .contains(new GitHubAgentTask(
                        task.id(), GitHubAgentTask.State.WORKING, "feature/1", "copilot/task-1", ""));
        assertThat(github.findByBranch("harbour", "ferry", "copilot/task-1").orElseThrow())
                .isEmpty();
    }

    @Test
    void restCallsShareWritePacingAndRateLimitsButNotGraphQlPoints() {
        github.snapshot(new NodeId(pr.id()));
        ApiQuota points = github.rateLimit().currentQuota().orElseThrow();
        startOn("main");
        assertThat(github.rateLimit().currentQuota()).contains(points);

        sandbox.faults().once(CodingAgentEndpoint.START, FaultInjector.Fault.SECONDARY_LIMIT);
        assertThatThrownBy(() -> startOn("main")).hasMessageContaining("rate limit");
        assertThatThrownBy(() -> github.snapshot(new NodeId(pr.id()))).hasMessageContaining("rate limit");

        clock.advance(Duration.ofMinutes(3));
        assertThat(tryToStartOn("main", task -> {}).orElseThrow().message()).contains("writes-per-hour");
    }

    @Test
    void onlyAClearRejectionMeansThatNoTaskWasStarted() {
        assertThatThrownBy(() -> startOn("missing"))
                .isInstanceOfSatisfying(
                        GitHubException.class, e -> assertThat(e.isRejection()).isTrue())
                .hasMessage("GitHub rejected the call (422). Validation Failed.");

        sandbox.faults().once(CodingAgentEndpoint.START, FaultInjector.Fault.HTML);
        assertThatThrownBy(() -> startOn("main"))
                .isInstanceOfSatisfying(
                        GitHubException.class,
                        e -> assertThat(e.mayHaveTakenEffect()).isTrue());

        sandbox.faults().once(CodingAgentEndpoint.READ, FaultInjector.Fault.UNAUTHORIZED);
        assertThatThrownBy(() -> github.agentTasks().get(REF, "unknown")).hasMessageContaining("Set GITHUB_TOKEN");
        assertThatThrownBy(() -> github.agentTasks().get(REF, "unknown"))
                .hasMessageContainingAll("(404)", "Agent tasks");
    }
}

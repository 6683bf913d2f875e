package io.reviewloop.github.client;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reviewloop.github.Checks;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.auth.UserCredential;
import io.reviewloop.github.client.GitHubException.Kind;
import io.reviewloop.github.ratelimit.WritePacer;
import io.reviewloop.github.ratelimit.WritePacingRules;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Review;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeRateLimit;
import io.reviewloop.sandbox.FaultInjector.Fault;
import io.reviewloop.sandbox.JobLogEndpoint;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.TestGitHubClients;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the GitHub client against the sandbox over HTTP. */
class GitHubClientTest extends GitHubClientTestBase {
    private static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);

    private GitHubClient github;

    @BeforeEach
    void start() {
        github = client(Sandbox.TOKEN, new WritePacer.Limits(Duration.ZERO, 2, 3));
    }

    private static GitHubException failureOf(Runnable call) {
        return assertThrows(GitHubException.class, call::run);
    }

    private Optional<WritePacingRules.RetryLater> write() {
        return github.write(REF, mutations -> mutations.addComment(new NodeId(pr.id()), "Hello"));
    }

    @Test
    void everyConnectionIsPagedToItsEnd() {
        IntStream.range(0, 205).forEach(i -> pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Point " + i))));
        IntStream.range(0, 140).forEach(i -> {
            pr.threads().get(204).reply(FakeAccount.writer("teammate"), "Reply " + i);
            pr.comment(FakeAccount.writer("teammate"), "Comment " + i);
            pr.requestReviewFrom(FakeAccount.writer("person-" + i));
        });
        pr.comment(FakeAccount.TOKEN_OWNER, CommentMarkers.status("abc"));
        pr.copilot().will(new CopilotScript.Silence(true));
        github.write(REF, mutations -> mutations.requestReview(new NodeId(pr.id()), null));

        Snapshot snapshot = github.snapshot(new NodeId(pr.id()));

        List<ReviewThread> threads = List.copyOf(snapshot.threads());
        assertThat(threads)
                .extracting(thread -> thread.firstComment().body())
                .isEqualTo(IntStream.range(0, 205).mapToObj(i -> "Point " + i).toList());
        assertThat(snapshot.reviews())
                .extracting(Review::id)
                .isEqualTo(threads.stream()
                        .map(thread -> thread.firstComment().reviewId())
                        .toList());
        assertThat(threads.get(204).comments())
                .hasSize(141)
                .last()
                .extracting(ReviewComment::body)
                .isEqualTo("Reply 139");
        assertThat(snapshot.statusComment().digest()).isEqualTo("abc");
        assertThat(snapshot.isReviewPending()).isTrue();
    }

    @Test
    void aSnapshotCostsOnePoint() {
        github.snapshot(new NodeId(pr.id()));

        assertThat(sandbox.rateLimit().calls()).last().isEqualTo(new FakeRateLimit.Call("node", 1));
    }

    @Test
    void aProbeOfAHundredPullRequestsCostsOnePointAndToleratesADeletedOne() {
        List<NodeId> ids = Stream.concat(
                        Stream.of(new NodeId("PR_gone")), Collections.nCopies(99, new NodeId(pr.id())).stream())
                .toList();

        GitHubClient.ProbeResult probe = github.probe(ids);

        assertThat(probe.fingerprints()).containsOnlyKeys(new NodeId(pr.id()));
        assertThat(probe.points()).isEqualTo(1);
        assertThat(github.rateLimit().pollingDelayFor(probe.points()))
                .as("1 of the 3,000 points an hour")
                .isEqualTo(Duration.ofMillis(1200));
    }

    @Test
    void theFingerprintChangesOnlyWithThePullRequest() {
        Supplier<String> fingerprint =
                () -> github.probe(List.of(new NodeId(pr.id()))).fingerprints().get(new NodeId(pr.id()));
        List<String> fingerprints = new ArrayList<>(List.of(fingerprint.get()));
        assertThat(github.takeSnapshot(new NodeId(pr.id())).fingerprint()).isEqualTo(fingerprints.get(0));

        for (Runnable change : List.<Runnable>of(
                () -> pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A leak."))),
                () -> pr.thread("leak").reply(FakeAccount.writer("teammate"), "Yes."),
                () -> pr.push(Map.of("b.txt", "b\n")),
                pr::merge)) {
            change.run();
            fingerprints.add(fingerprint.get());
        }

        assertThat(fingerprints).doesNotHaveDuplicates();
    }

    @ParameterizedTest
    @CsvSource({
        "BAD_GATEWAY, UNAVAILABLE",
        "RESET_AFTER_EFFECT, UNAVAILABLE",
        "TIME_OUT, UNAVAILABLE",
        "HTML, UNAVAILABLE",
        "PARTIAL, UNAVAILABLE",
        "FORBIDDEN, FORBIDDEN",
        "UNAUTHORIZED, UNAUTHORIZED"
    })
    void noFailureIsMistakenForData(Fault fault, Kind kind) {
        sandbox.faults().once("node", fault);

        assertThat(failureOf(() -> github.snapshot(new NodeId(pr.id()))).kind()).isEqualTo(kind);
    }

    @Test
    void anErrorBesideAMutationsResultIsNotARejection() {
        sandbox.faults().once("addComment", Fault.PARTLY_FORBIDDEN);

        assertThat(failureOf(this::write).mayHaveTakenEffect()).isTrue();
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void aSecondaryLimitWithoutRetryAfterBlocksCallsForAMinute() {
        github = client(Sandbox.TOKEN, TestGitHubClients.UNPACED);
        IntStream.range(0, 80).forEach(n -> write());

        assertThat(failureOf(this::write).kind()).isEqualTo(Kind.RATE_LIMITED);
        assertNoCallsSentFor(Duration.ofMinutes(1));
    }

    @Test
    void anExhaustedQuotaBlocksCallsUntilItsReset() {
        github.login();
        sandbox.rateLimit().exhaust();

        assertNoCallsSentFor(Duration.ofHours(1));
    }

    @Test
    void aSecondaryLimitBlocksCallsForItsRetryAfterTime() {
        sandbox.faults().once("node", Fault.SECONDARY_LIMIT);

        assertNoCallsSentFor(Duration.ofMinutes(2));
    }

    @ParameterizedTest
    @CsvSource({"SUCCESS, PASSED", "PENDING, PENDING", "EXPECTED, PENDING", "FAILURE, FAILED", "ERROR, FAILED"})
    void aCommitStatusIsACheckToo(String state, Checks.State expected) {
        pr.checks().reportStatus("ci/tide", state, "3 of 40 failed");

        Checks.Check check =
                github.snapshot(new NodeId(pr.id())).checks().items().get(0);

        assertThat(check).isEqualTo(new Checks.Check(check.id(), "ci/tide", expected));
        assertThat(github.readCheckOutput(check, REF).text()).isEqualTo("3 of 40 failed");
    }

    @Test
    void everyCheckConclusionMapsToAState() {
        Map<String, Checks.State> meanings = Map.of(
                "SUCCESS",
                Checks.State.PASSED,
                "NEUTRAL",
                Checks.State.SKIPPED,
                "SKIPPED",
                Checks.State.SKIPPED,
                "FAILURE",
                Checks.State.FAILED,
                "TIMED_OUT",
                Checks.State.FAILED,
                "STARTUP_FAILURE",
                Checks.State.FAILED,
                "CANCELLED",
                Checks.State.CANCELLED,
                "STALE",
                Checks.State.CANCELLED,
                "ACTION_REQUIRED",
                Checks.State.PENDING);
        meanings.keySet().forEach(conclusion -> pr.checks().report(conclusion, conclusion, ""));

        assertThat(github.snapshot(new NodeId(pr.id())).checks().items().stream()
                        .collect(Collectors.toMap(Checks.Check::name, Checks.Check::state)))
                .isEqualTo(meanings);
    }

    @Test
    void onlyThreeRolesMayPush() {
        List<String> roles = List.of("READ", "TRIAGE", "MODERATE", "WRITE", "MAINTAIN", "ADMIN");
        roles.forEach(role -> sandbox.people().named(role).holds(role, pr.repository()));

        assertThat(roles).filteredOn(role -> github.canPush(REF, role)).containsExactly("WRITE", "MAINTAIN", "ADMIN");
    }

    @Test
    void aRateLimitOnAJobLogBlocksAllCalls() {
        pr.checks().report("build", "FAILURE", "It broke.");
        Checks.Check check =
                github.snapshot(new NodeId(pr.id())).checks().items().get(0);
        sandbox.faults().once(JobLogEndpoint.CALL, Fault.SECONDARY_LIMIT);

        assertThat(failureOf(() -> github.readCheckOutput(check, REF)).kind()).isEqualTo(Kind.RATE_LIMITED);
        assertNoCallsSentFor(Duration.ofMinutes(2));
    }

    private void assertNoCallsSentFor(Duration time) {
        assertThat(failureOf(() -> github.snapshot(new NodeId(pr.id()))).kind()).isEqualTo(Kind.RATE_LIMITED);
        int calls = sandbox.rateLimit().calls().size();

        clock.advance(time.minusSeconds(45));
        assertThat(failureOf(this::write).kind()).isEqualTo(Kind.RATE_LIMITED);
        assertThat(failureOf(() -> github.probe(List.of(new NodeId(pr.id())))).kind())
                .isEqualTo(Kind.RATE_LIMITED);
        assertThat(sandbox.rateLimit().calls()).hasSize(calls);

        clock.advance(Duration.ofSeconds(45));
        assertThat(github.snapshot(new NodeId(pr.id())).head()).isEqualTo(new CommitId(pr.head()));
    }

    @Test
    void writesStopAtTheCapsPerMinuteAndPerHour() {
        write();
        write();
        assertThat(write().orElseThrow().message()).contains("writes-per-minute");

        clock.advance(Duration.ofMinutes(1));
        write();
        assertThat(write().orElseThrow().message()).contains("writes-per-hour");

        clock.advance(Duration.ofHours(1));
        write();
        assertThat(pr.comments()).hasSize(4);
    }

    @ParameterizedTest
    @CsvSource({"wrong, rejected the token", "'', no GitHub token", "two words, contains a space"})
    void aBadTokenIsExplainedAndNotShown(String token, String message) {
        GitHubException failure = failureOf(client(token, new WritePacer.Limits(Duration.ZERO, 1, 1))::login);

        assertThat(failure)
                .hasMessageContaining(message)
                .hasMessageContaining("GITHUB_TOKEN")
                .hasMessageNotContaining("two words");
    }

    @Test
    void theTokenComesFromTheFirstSourceThatHasOne() {
        Supplier<Optional<String>> cli = () -> Optional.of("third\n");

        assertThat(new UserCredential(Map.of("GITHUB_TOKEN", "first", "GH_TOKEN", "second")::get, cli).token())
                .isEqualTo("first");
        assertThat(new UserCredential(Map.of("GITHUB_TOKEN", "", "GH_TOKEN", "second")::get, cli).token())
                .isEqualTo("second");
        assertThat(new UserCredential(name -> null, cli).token()).isEqualTo("third");
    }

    @ParameterizedTest
    @CsvSource({
        "https://github.com, https://api.github.com/graphql",
        "https://acme.ghe.com, https://api.acme.ghe.com/graphql",
        "https://git.example.invalid:8443, https://git.example.invalid:8443/api/graphql"
    })
    void theApisAddressFollowsFromTheHost(URI web, URI graphql) {
        assertThat(new GitHubHost(web).graphql()).isEqualTo(graphql);
    }
}

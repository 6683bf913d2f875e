package io.reviewloop.loop.steps;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.github.auth.GitHubAppKey;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.OwnWorkflow;
import io.reviewloop.loop.rules.CarriedStateRules;
import io.reviewloop.loop.rules.LeaseRules;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakeChecks;
import io.reviewloop.sandbox.FakeIssueComment;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.TestGitHubClients;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The lease against the sandbox, with no service. */
class RunLeaseTest {
    private static final Duration SETTLE_TIME = Duration.ofSeconds(5);
    private static final String BODY = "Working.\n\n" + CommentMarkers.status("0");
    private static final TestClock CLOCK = new TestClock();

    private static Sandbox github;
    private static FakeRepository repository;
    private static GitHubClient client;

    private FakePullRequest pr;

    @BeforeAll
    static void startSandbox(@TempDir Path folder) throws IOException {
        github = Sandbox.start(folder, CLOCK, Sandbox.Schema.CURRENT);
        github.rateLimit().lift();
        repository = github.createRepository("harbour/ferry", Map.of("README.md", "Ferry\n"));
        var setup = TestGitHubClients.setup(
                github.url(), TestGitHubClients.UNPACED, new OwnWorkflow("ReviewLoop", "review"), CLOCK);
        client = new GitHubClientRegistry(setup, TestGitHubClients.token(Sandbox.TOKEN), null).userTokenClient();
    }

    @AfterAll
    static void stopSandbox() {
        github.close();
    }

    @BeforeEach
    void openPullRequest() {
        pr = repository.openPullRequest("Edit", Map.of("a.txt", "a\n"));
    }

    private Snapshot snapshot() {
        return client.snapshot(new NodeId(pr.id()));
    }

    private RunLease lease(String holder) {
        Snapshot snapshot = snapshot();
        return new RunLease(
                holder, client, snapshot, CarriedStateRules.estimate(snapshot, CLOCK.instant()), SETTLE_TIME, CLOCK);
    }

    private RunLease held(String holder) {
        RunLease lease = lease(holder);
        lease.acquire(() -> BODY);
        CLOCK.advance(SETTLE_TIME);
        lease.observe(snapshot());
        assertThat(lease.isHeld()).isTrue();
        return lease;
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void ofTwoRunsThatClaimAtTheSameMomentOneHoldsTheLeaseAndOneCommentIsLeft(boolean commentExists) {
        if (commentExists) {
            pr.comment(FakeAccount.TOKEN_OWNER, BODY);
        }
        List<RunLease> runs = List.of(lease("a"), lease("b"));
        // Neither sees the other's claim before it writes its own.
        github.lagReads(Duration.ofSeconds(3));
        runs.forEach(run -> assertThat(run.acquire(() -> BODY)).isPresent());
        runs.forEach(run -> run.observe(snapshot()));
        assertThat(runs).noneMatch(RunLease::isHeld).noneMatch(RunLease::isOver);
        CLOCK.advance(SETTLE_TIME);
        github.lagReads(Duration.ZERO);

        runs.forEach(run -> run.observe(snapshot()));

        RunLease winner = runs.get(commentExists ? 1 : 0);
        RunLease loser = runs.get(commentExists ? 0 : 1);
        assertThat(winner.isHeld()).isTrue();
        assertThat(loser.findLoss()).get().asString().contains("has taken over");
        loser.release(BODY, loser.saved());
        assertThat(pr.comments()).hasSize(1);
        assertThat(snapshot().statusSource().trailer().isLeasedTo(commentExists ? "b" : "a"))
                .isTrue();
    }

    @Test
    void aRunThatOutlivesItsLeaseWritesNothingMore() {
        RunLease lease = held("a");
        CLOCK.advance(LeaseRules.LEASE);

        lease.renewIfDue();
        assertThat(lease.save(lease.saved())).isPresent();
        lease.release(BODY, lease.saved());

        assertThat(lease.findLoss()).get().asString().contains("could not renew");
        assertThat(pr.mutations()).containsExactly("addComment");
    }

    @Test
    void aRenewalDoesNotOverwriteWhoeverHasTakenOver() {
        RunLease first = held("a");
        held("b");
        CLOCK.advance(Duration.ofMinutes(2));

        first.renewIfDue();

        assertThat(first.findLoss()).isPresent();
        assertThat(snapshot().statusSource().trailer().isLeasedTo("b")).isTrue();
    }

    @Test
    void anothersEditOrCopyDoesNotCountAndTheHolderRestoresItsComment() {
        RunLease lease = held("a");
        FakeIssueComment comment = pr.comments().get(0);
        pr.comment(FakeAccount.AUTHOR, comment.body().replace("holder=a", "holder=copy"));
        assertThat(snapshot().statusSource().trailer().isLeasedTo("a")).isTrue();

        comment.edit(FakeAccount.AUTHOR, "Edited. " + comment.body());
        assertThat(snapshot().statusSource().editedBy()).isEqualTo("author");
        assertThat(snapshot().statusSource().trailer()).isEqualTo(StatusTrailer.NONE);

        lease.observe(snapshot());
        lease.renewIfDue();
        assertThat(snapshot().statusSource().trailer().isLeasedTo("a")).isTrue();
        assertThat(comment.body()).startsWith("Working.");
    }

    @Test
    void aRunThatIsGivenAnInstallationTokenRecognisesTheAppsComment(@TempDir Path folder) throws IOException {
        var installation = github.app().install("harbour");
        var setup = TestGitHubClients.setup(github.url(), TestGitHubClients.UNPACED, CLOCK);
        var key = new GitHubAppKey(
                FakeApp.CLIENT_ID, Files.writeString(folder.resolve("key"), FakeApp.privateKey()), CLOCK);
        PullRequestRef ref = snapshot().pullRequest().ref();
        new GitHubClientRegistry(setup, TestGitHubClients.token(null), key)
                .clientFor(ref)
                .write(ref, mutations -> mutations.addComment(new NodeId(pr.id()), BODY));
        GitHubClient fresh = new GitHubClientRegistry(
                        TestGitHubClients.setup(github.url(), TestGitHubClients.UNPACED, CLOCK),
                        TestGitHubClients.token(installation.tokens().iterator().next()),
                        null)
                .userTokenClient();

        assertThat(fresh.registerLogin()).endsWith("[bot]");
        assertThat(fresh.snapshot(new NodeId(pr.id())).statusComment()).isNotNull();
        assertThat(snapshot().statusComment()).as("for another account").isNull();
    }

    @Test
    void theJobsOfOurOwnWorkflowAreNoChecksEvenIfRequiredOrQueued() {
        pr.checks().report("build", "SUCCESS", "");
        pr.checks().report("review", new FakeChecks.Trigger("ReviewLoop", "pull_request"), null, "");
        pr.checks().report("review", new FakeChecks.Trigger("ReviewLoop", "workflow_dispatch"), "CANCELLED", "");
        pr.checks().require("review");
        assertThat(snapshot().checkRuns()).extracting(CheckRun::name).containsExactly("build");

        pr.checks().report("review", new FakeChecks.Trigger("Docs", "pull_request"), null, "");
        assertThat(snapshot().checks().namesInState(Checks.State.PENDING))
                .as("another workflow's job")
                .containsExactly("review");

        pr.checks().hideWorkflowsFromToken();
        assertThat(snapshot().checkRuns()).extracting(CheckRun::name).containsExactly("build");
    }
}

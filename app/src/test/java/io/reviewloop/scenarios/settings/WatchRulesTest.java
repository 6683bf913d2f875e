package io.reviewloop.scenarios.settings;

import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.reviewloop.github.client.EnrolmentCandidateClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Phase;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRateLimit;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.testing.LoopHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Tests watch rules, by polling unless a test says otherwise. The App is installed for the owner "quay", and other
 * owners use the token.
 */
class WatchRulesTest extends ScenarioTestBase {
    private static final AtomicInteger REPOSITORIES = new AtomicInteger();

    private static FakeApp.FakeInstallation quay;

    private final List<FakePullRequest> opened = new ArrayList<>();

    @Override
    protected List<String> settings() {
        return List.of(
                "reviewloop.watch.all.repositories=quay/*",
                "reviewloop.watch.all.effort=lite",
                "reviewloop.watch.asked.repositories=pier/*",
                "reviewloop.watch.asked.labels=loop");
    }

    @BeforeEach
    void installTheApp() {
        if (quay == null) {
            quay = github.app().install("quay");
            quay.rateLimit().lift();
            rig.clock.advance(Duration.ofMinutes(1));
        }
    }

    /** Otherwise a watch rule could enrol these pull requests again in a later test, once their loops are deleted. */
    @AfterEach
    void closePullRequests() {
        opened.forEach(FakePullRequest::close);
    }

    private FakeRepository repositoryOf(String owner) {
        return github.createRepository(
                owner + "/crane-" + REPOSITORIES.incrementAndGet(), Map.of("README.md", "# Crane\n"));
    }

    /**
     * Opens a pull request that Copilot never reviews, so its loop keeps waiting. {@code setUp} runs before the service
     * can see the pull request.
     */
    private FakePullRequest open(Supplier<FakePullRequest> opening, Consumer<FakePullRequest> setUp) {
        return github.atomically(() -> {
            FakePullRequest pr = opening.get();
            pr.copilot().willAlways(number -> new CopilotScript.Silence(true));
            setUp.accept(pr);
            opened.add(pr);
            return pr;
        });
    }

    private FakePullRequest open(FakeRepository repository, Consumer<FakePullRequest> setUp) {
        return open(() -> repository.openPullRequest("Add the jib", Map.of("a.txt", "jib\n")), setUp);
    }

    private int loopsOf(FakePullRequest pr) {
        return rig.count("loop WHERE node_id = '%s'".formatted(pr.id()));
    }

    private LoopHandle loopOf(FakePullRequest pr) {
        eventually(() -> assertThat(loopsOf(pr)).isOne());
        return new LoopHandle(
                rig::api,
                rig.bean(JdbcClient.class)
                        .sql("SELECT id FROM loop WHERE node_id = ?")
                        .param(pr.id())
                        .query(Long.class)
                        .single());
    }

    private LoopHandle enrolled(FakePullRequest pr) {
        var loop = loopOf(pr);
        loop.awaitsReview(0);
        return loop;
    }

    private void awaitTriggers(FakePullRequest pr, int count) {
        eventually(() -> assertThat(rig.count("watch_occasion WHERE node_id = '%s'".formatted(pr.id())))
                .isEqualTo(count));
    }

    /** The two owners are searched alternately, so after five more searches each has had a complete one. */
    private void awaitEnrolmentSearch() {
        long searches = calls("search");
        eventually(() -> assertThat(calls("search")).isGreaterThan(searches + 4));
    }

    private long calls(String rootField) {
        return Stream.of(github.rateLimit(), quay.rateLimit())
                .flatMap(credential -> credential.calls().stream())
                .filter(call -> call.rootField().equals(rootField))
                .count();
    }

    private void deleteEnrolmentJob() {
        rig.bean(TransactionTemplate.class)
                .executeWithoutResult(transaction -> assertThatCode(
                                () -> rig.bean(Scheduler.class).deleteJob(JobKey.jobKey("watch")))
                        .doesNotThrowAnyException());
    }

    private String auditRecord(LoopHandle loop) {
        return rig.api().get("/api/v1/record/chains/loop-" + loop.id()).text();
    }

    @Test
    void aDraftIsEnrolledOnceReadyAndAPersonsStopHolds() {
        deleteEnrolmentJob();
        var pr = open(repositoryOf("quay"), draft -> draft.setDraft(true));
        awaitEnrolmentSearch();
        assertThat(loopsOf(pr)).isZero();

        pr.setDraft(false);
        var loop = enrolled(pr);
        assertThat(auditRecord(loop)).contains("the watch rule all", "effort=LITE");
        assertThat(quay.rateLimit().calls())
                .extracting(FakeRateLimit.Call::rootField)
                .contains("search", "nodes");

        loop.act("stop");
        pr.setDraft(true);
        pr.setDraft(false);
        awaitEnrolmentSearch();
        assertThat(loop.current().state()).isEqualTo(LoopState.STOPPED);
    }

    @Test
    void aLabelStartsStopsAndRestartsItsOwnLoopAndNoOther() {
        var repository = repositoryOf("pier");
        var byHand = open(repository, pr -> {});
        var manualLoop = register(byHand);
        byHand.setLabels("loop");
        var pr = open(repository, labelled -> labelled.setLabels("Loop"));
        var loop = enrolled(pr);

        awaitTriggers(byHand, 1);

        byHand.setLabels();
        pr.setLabels("other");
        assertThat(loop.reaches(LoopState.STOPPED).reason()).contains("label");

        pr.setLabels(FakeAccount.bot("github-actions"), "loop");
        awaitTriggers(pr, 2);
        assertThat(loop.current().state()).isEqualTo(LoopState.STOPPED);

        pr.setLabels();
        pr.setLabels("loop");
        loop.untilEvenIfEnded(view -> view.phase() == Phase.WAITING_FOR_REVIEW);

        // The loop is no longer monitored, so the watch rule handles the command. It must keep the label binding.
        stopMonitoring(loop.act("stop"));
        pr.comment(teammate(), "/reviewloop start");
        loop.untilEvenIfEnded(view -> view.phase() == Phase.WAITING_FOR_REVIEW);

        repository.rename("elsewhere/" + repository.name().replaceFirst(".*/", ""));
        pr.setLabels();
        triggerFullPass();
        loop.untilEvenIfEnded(view -> view.state() == LoopState.STOPPED);
        assertThat(manualLoop.current().state()).isEqualTo(LoopState.ACTIVE);
    }

    @Test
    void aStopCommandBeforeEnrolmentAppliesBeforeAReviewIsRequested() {
        var pr = open(repositoryOf("pier"), stopped -> {
            stopped.setLabels("loop");
            stopped.comment(teammate(), "/reviewloop stop");
            rig.clock.advance(Duration.ofSeconds(5));
        });
        var loop = loopOf(pr);
        assertThat(loop.reaches(LoopState.STOPPED).reason()).contains("teammate");

        github.atomically(() -> {
            pr.setLabels();
            pr.setLabels("loop");
            pr.comment(teammate(), "/reviewloop stop");
            rig.clock.advance(Duration.ofSeconds(5));
            return pr;
        });
        awaitTriggers(pr, 2);
        eventually(() -> assertThat(rig.count("command WHERE acknowledged AND loop_id = " + loop.id()))
                .isEqualTo(2));

        assertThat(loop.current().state()).isEqualTo(LoopState.STOPPED);
        assertThat(pr.copilot().requests()).isZero();
    }

    @Test
    void aStrangersForkWaitsForAWritersCommandWhichActsOnce() {
        needsBubblewrap();
        var pr = open(
                () -> repositoryOf("quay").openFromFork("Add the jib", Map.of("a.txt", "jib\n"), true),
                fork -> fork.comment(FakeAccount.outsider("stranger"), "/reviewloop start"));
        awaitTriggers(pr, 2);
        assertThat(loopsOf(pr)).isZero();
        assertThat(pr.mutations()).isEmpty();

        pr.comment(teammate(), "/reviewloop start");
        var loop = enrolled(pr);
        eventually(() -> assertThat(pr.thumbsUp()).isOne());
        assertThat(auditRecord(loop)).contains("@teammate");

        pr.comment(teammate(), "/reviewloop start");
        eventually(() -> assertThat(pr.thumbsUp()).isEqualTo(2));
        pr.copilot().submit(CopilotScript.clean());
        loop.converges();
        awaitEnrolmentSearch();
        assertThat(rig.count("loop WHERE run = 1 AND id = " + loop.id())).isOne();

        pr.comment(teammate(), "/reviewloop start");
        eventually(() -> assertThat(pr.thumbsUp()).isEqualTo(3));
        assertThat(rig.count("loop WHERE run = 2 AND id = " + loop.id())).isOne();
    }

    @Test
    void theStartCommandRestartsALoopThatNoWatchRuleCovers() {
        var pr = open(repositoryOf("harbour"), any -> {});
        var loop = register(pr);
        loop.awaitsReview(0);
        loop.act("stop");

        pr.comment(teammate(), "/reviewloop start");

        loop.untilEvenIfEnded(view -> view.phase() == Phase.WAITING_FOR_REVIEW);
        eventually(() -> assertThat(pr.thumbsUp()).isOne());
    }

    @Test
    void aRejectionIsPostedOnceAndAFailureIsRetried() {
        var pr = open(repositoryOf("quay"), secret -> {
            secret.setLabels("embargo");
            secret.comment(teammate(), "/reviewloop start");
            github.faults().once("repository", FaultInjector.Fault.BAD_GATEWAY);
        });
        awaitTriggers(pr, 2);
        awaitEnrolmentSearch();

        assertThat(loopsOf(pr)).isZero();
        assertThat(pr.mutations()).containsExactly("addComment");
        assertThat(pr.comments().get(1).body()).contains("was not carried out", "embargo");
    }

    @Test
    void theEnrolmentSearchReadsAllPagesAndBatches() {
        var repository = repositoryOf("pier");
        FakePullRequest last = github.atomically(() -> {
            opened.addAll(repository.openPullRequests(120, Map.of("a.txt", "jib\n")));
            FakePullRequest pr = opened.get(119);
            pr.copilot().will(new CopilotScript.Silence(true));
            rig.clock.advance(Duration.ofSeconds(1));
            pr.setLabels("loop");
            rig.clock.advance(Duration.ofSeconds(5));
            return pr;
        });

        enrolled(last);
        assertThat(rig.count(
                        "loop WHERE name = '%s'".formatted(repository.name().replace("pier/", ""))))
                .isOne();
    }

    @Test
    void aChangeThatSearchShowsLateIsStillFound() {
        github.lagSearch(Duration.ofMinutes(5));
        try {
            var pr = open(repositoryOf("quay"), any -> {});
            rig.clock.advance(Duration.ofMinutes(4));
            awaitEnrolmentSearch();
            assertThat(loopsOf(pr)).isZero();

            rig.clock.advance(Duration.ofMinutes(1));

            enrolled(pr);
        } finally {
            github.lagSearch(Duration.ZERO);
        }
    }

    @Test
    void aChangeThatSearchShowsHoursLateIsFoundByTheHourlySearch() {
        github.lagSearch(Duration.ofHours(3));
        try {
            var pr = open(repositoryOf("quay"), any -> {});
            rig.clock.advance(Duration.ofHours(2));
            awaitEnrolmentSearch();
            awaitEnrolmentSearch();
            assertThat(loopsOf(pr)).isZero();

            rig.clock.advance(Duration.ofHours(2));

            enrolled(pr);
        } finally {
            github.lagSearch(Duration.ZERO);
        }
    }

    @Test
    void aDeletedPullRequestDoesNotFailItsBatch() {
        var pr = open(repositoryOf("harbour"), any -> {});

        EnrolmentCandidateClient.ReadResult readResult = rig.bean(GitHubClientRegistry.class)
                .clientFor("harbour")
                .candidateClient()
                .read(List.of(new NodeId("PR_gone"), new NodeId(pr.id())));

        assertThat(readResult.candidates()).containsOnlyKeys(new NodeId(pr.id()));
        assertThat(readResult.failed()).isEmpty();
    }

    @Test
    void aPullRequestThatTimesOutDelaysNoOtherAndIsEnrolledLater() {
        var repository = repositoryOf("quay");
        List<FakePullRequest> batch = github.atomically(() -> List.of(
                open(repository, heavy -> github.faults().timeOutOnNode(heavy.id())),
                open(repository, any -> {}),
                open(repository, any -> {})));
        rig.clock.advance(Duration.ofSeconds(5));

        batch.subList(1, 3).forEach(this::enrolled);
        assertThat(loopsOf(batch.get(0))).isZero();

        github.faults().clear();
        // Advances until the quota has recovered from the time-outs.
        rig.clock.advance(Duration.ofMinutes(15));
        enrolled(batch.get(0));
    }

    @Test
    void theExtraPointsOfATimeOutAreChargedToTheEnrolmentQuota() {
        try {
            github.atomically(() -> {
                open(repositoryOf("quay"), heavy -> github.faults().timeOutOnNode(heavy.id()));
                quay.rateLimit().startHour(5000);
                return quay;
            });

            // The 100 extra points delay enrolment by 24 minutes. Without them the delay is at most 15 minutes.
            eventually(() ->
                    assertThat(paidUntil("quay")).isAfter(rig.clock.instant().plus(Duration.ofMinutes(20))));
        } finally {
            github.faults().clear();
            quay.rateLimit().lift();
            rig.awaitRunningJobs();
            rig.clock.advance(Duration.ofHours(1));
        }
    }

    private Instant paidUntil(String owner) throws SchedulerException {
        return Instant.parse(rig.bean(CredentialJobScheduler.class)
                .quartz()
                .getJobDetail(JobKey.jobKey("app:" + owner, "EnrolmentJob"))
                .getJobDataMap()
                .getOrDefault(
                        "paidUntil "
                                + rig.bean(GitHubClientRegistry.class)
                                        .clientFor(owner)
                                        .name(),
                        Instant.EPOCH)
                .toString());
    }

    @Test
    void aWebhookEnrolsWithoutASearch() {
        deleteEnrolmentJob();
        github.faults().always("search", FaultInjector.Fault.FORBIDDEN);
        github.webhooks().sendTo(rig.api().url());
        github.webhooks().duplicate(1);

        var pr = open(repositoryOf("pier"), labelled -> labelled.setLabels("loop"));

        enrolled(pr);
        assertThat(pr.copilot().requests()).isOne();
    }
}

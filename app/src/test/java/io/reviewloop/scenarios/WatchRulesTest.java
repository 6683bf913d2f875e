package io.reviewloop.scenarios;

import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.reviewloop.github.GitHubs;
import io.reviewloop.github.Prospects;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Phase;
import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.RateLimit;
import io.reviewloop.sandbox.Script;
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

/** Watch rules: by polling, unless a test says otherwise. The App is installed for quay, and the token serves the rest. */
class WatchRulesTest extends Scenario {
    private static final AtomicInteger REPOSITORIES = new AtomicInteger();

    private static FakeApp.Installed quay;

    private final List<FakePullRequest> opened = new ArrayList<>();

    @Override
    List<String> settings() {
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

    /** Or, with their loops gone, a rule could enrol them again during a later test. */
    @AfterEach
    void closePullRequests() {
        opened.forEach(FakePullRequest::close);
    }

    private FakeRepository repositoryOf(String owner) {
        return github.createRepository(
                owner + "/crane-" + REPOSITORIES.incrementAndGet(), Map.of("README.md", "# Crane\n"));
    }

    /** Copilot never answers, so a loop stays as it is. {@code setUp} happens before the service can see anything. */
    private FakePullRequest open(Supplier<FakePullRequest> opening, Consumer<FakePullRequest> setUp) {
        return github.atOnce(() -> {
            FakePullRequest pr = opening.get();
            pr.copilot().willAlways(number -> new Script.Silence(true));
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

    private void awaitOccasions(FakePullRequest pr, int count) {
        eventually(() -> assertThat(rig.count("watch_occasion WHERE node_id = '%s'".formatted(pr.id())))
                .isEqualTo(count));
    }

    /** The two owners take turns, so after five more searches each has had a whole sweep. */
    private void awaitSweep() {
        long searches = calls("search");
        eventually(() -> assertThat(calls("search")).isGreaterThan(searches + 4));
    }

    private long calls(String rootField) {
        return Stream.of(github.rateLimit(), quay.rateLimit())
                .flatMap(credential -> credential.calls().stream())
                .filter(call -> call.rootField().equals(rootField))
                .count();
    }

    private void dropTheJobAsANodeWithoutRulesDoes() {
        rig.bean(TransactionTemplate.class)
                .executeWithoutResult(transaction -> assertThatCode(
                                () -> rig.bean(Scheduler.class).deleteJob(JobKey.jobKey("watch")))
                        .doesNotThrowAnyException());
    }

    private String record(LoopHandle loop) {
        return rig.api().get("/api/v1/record/chains/loop-" + loop.id()).text();
    }

    @Test
    void aDraftIsEnrolledOnceReadyAndAPersonsStopHolds() {
        dropTheJobAsANodeWithoutRulesDoes();
        var pr = open(repositoryOf("quay"), draft -> draft.setDraft(true));
        awaitSweep();
        assertThat(loopsOf(pr)).isZero();

        pr.setDraft(false);
        var loop = enrolled(pr);
        assertThat(record(loop)).contains("the watch rule all", "effort=LITE");
        assertThat(quay.rateLimit().calls())
                .extracting(RateLimit.Call::rootField)
                .contains("search", "nodes");

        loop.act("stop");
        pr.setDraft(true);
        pr.setDraft(false);
        awaitSweep();
        assertThat(loop.now().state()).isEqualTo(LoopState.STOPPED);
    }

    @Test
    void aLabelStartsStopsAndRestartsItsOwnLoopAndNoOther() {
        var repository = repositoryOf("pier");
        var byHand = open(repository, pr -> {});
        var persons = register(byHand);
        byHand.setLabels("loop");
        var pr = open(repository, labelled -> labelled.setLabels("Loop"));
        var loop = enrolled(pr);

        awaitOccasions(byHand, 1);

        byHand.setLabels();
        pr.setLabels("other");
        assertThat(loop.reaches(LoopState.STOPPED).reason()).contains("label");

        pr.setLabels(Account.bot("github-actions"), "loop");
        awaitOccasions(pr, 2);
        assertThat(loop.now().state()).isEqualTo(LoopState.STOPPED);

        pr.setLabels();
        pr.setLabels("loop");
        loop.later(view -> view.phase() == Phase.WAITING_FOR_REVIEW);

        // With the loop deaf, the rule hears the command, and must leave the label its hold.
        unwatch(loop.act("stop"));
        pr.comment(teammate(), "/reviewloop start");
        loop.later(view -> view.phase() == Phase.WAITING_FOR_REVIEW);

        repository.rename("elsewhere/" + repository.name().replaceFirst(".*/", ""));
        pr.setLabels();
        bringOnAFullLook();
        loop.later(view -> view.state() == LoopState.STOPPED);
        assertThat(persons.now().state()).isEqualTo(LoopState.ACTIVE);
    }

    @Test
    void aStopThatComesBeforeTheRuleActsIsObeyedBeforeAReviewIsBought() {
        var pr = open(repositoryOf("pier"), stopped -> {
            stopped.setLabels("loop");
            stopped.comment(teammate(), "/reviewloop stop");
            rig.clock.advance(Duration.ofSeconds(5));
        });
        var loop = loopOf(pr);
        assertThat(loop.reaches(LoopState.STOPPED).reason()).contains("teammate");

        github.atOnce(() -> {
            pr.setLabels();
            pr.setLabels("loop");
            pr.comment(teammate(), "/reviewloop stop");
            rig.clock.advance(Duration.ofSeconds(5));
            return pr;
        });
        awaitOccasions(pr, 2);
        eventually(() -> assertThat(rig.count("command WHERE acknowledged AND loop_id = " + loop.id()))
                .isEqualTo(2));

        assertThat(loop.now().state()).isEqualTo(LoopState.STOPPED);
        assertThat(pr.copilot().requests()).isZero();
    }

    @Test
    void aStrangersForkWaitsForAWritersCommandWhichActsOnce() {
        needsBubblewrap();
        var pr = open(
                () -> repositoryOf("quay").openFromFork("Add the jib", Map.of("a.txt", "jib\n"), true),
                fork -> fork.comment(Account.outsider("stranger"), "/reviewloop start"));
        awaitOccasions(pr, 2);
        assertThat(loopsOf(pr)).isZero();
        assertThat(pr.mutations()).isEmpty();

        pr.comment(teammate(), "/reviewloop start");
        var loop = enrolled(pr);
        eventually(() -> assertThat(pr.thumbsUp()).isOne());
        assertThat(record(loop)).contains("@teammate");

        pr.comment(teammate(), "/reviewloop start");
        eventually(() -> assertThat(pr.thumbsUp()).isEqualTo(2));
        pr.copilot().submit(Script.clean());
        loop.converges();
        awaitSweep();
        assertThat(rig.count("loop WHERE run = 1 AND id = " + loop.id())).isOne();

        pr.comment(teammate(), "/reviewloop start");
        eventually(() -> assertThat(pr.thumbsUp()).isEqualTo(3));
        assertThat(rig.count("loop WHERE run = 2 AND id = " + loop.id())).isOne();
    }

    @Test
    void aLoopHearsStartWhereNoRuleWatches() {
        var pr = open(repositoryOf("harbour"), any -> {});
        var loop = register(pr);
        loop.awaitsReview(0);
        loop.act("stop");

        pr.comment(teammate(), "/reviewloop start");

        loop.later(view -> view.phase() == Phase.WAITING_FOR_REVIEW);
        eventually(() -> assertThat(pr.thumbsUp()).isOne());
    }

    @Test
    void aRefusalIsGivenOnceAndAFailureIsTriedAgain() {
        var pr = open(repositoryOf("quay"), secret -> {
            secret.setLabels("embargo");
            secret.comment(teammate(), "/reviewloop start");
            github.faults().once("repository", Faults.Fault.BAD_GATEWAY);
        });
        awaitOccasions(pr, 2);
        awaitSweep();

        assertThat(loopsOf(pr)).isZero();
        assertThat(pr.mutations()).containsExactly("addComment");
        assertThat(pr.comments().get(1).body()).contains("was not carried out", "embargo");
    }

    @Test
    void aSweepGoesThroughPagesAndBatches() {
        var repository = repositoryOf("pier");
        FakePullRequest last = github.atOnce(() -> {
            opened.addAll(repository.openPullRequests(120, Map.of("a.txt", "jib\n")));
            FakePullRequest pr = opened.get(119);
            pr.copilot().will(new Script.Silence(true));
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
            awaitSweep();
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
            awaitSweep();
            awaitSweep();
            assertThat(loopsOf(pr)).isZero();

            rig.clock.advance(Duration.ofHours(2));

            enrolled(pr);
        } finally {
            github.lagSearch(Duration.ZERO);
        }
    }

    @Test
    void aPullRequestThatIsGoneDoesNotSpoilItsBatch() {
        var pr = open(repositoryOf("harbour"), any -> {});

        Prospects.Reading reading = rig.bean(GitHubs.class)
                .of("harbour")
                .prospects()
                .read(List.of(new NodeId("PR_gone"), new NodeId(pr.id())));

        assertThat(reading.prospects()).containsOnlyKeys(new NodeId(pr.id()));
        assertThat(reading.failed()).isEmpty();
    }

    @Test
    void aPullRequestThatGitHubChokesOnHoldsUpNoOtherAndIsNotLost() {
        var repository = repositoryOf("quay");
        List<FakePullRequest> batch = github.atOnce(() -> List.of(
                open(repository, heavy -> github.faults().chokeOn(heavy.id())),
                open(repository, any -> {}),
                open(repository, any -> {})));
        rig.clock.advance(Duration.ofSeconds(5));

        batch.subList(1, 3).forEach(this::enrolled);
        assertThat(loopsOf(batch.get(0))).isZero();

        github.faults().clear();
        // Until the time-outs are paid for.
        rig.clock.advance(Duration.ofMinutes(15));
        enrolled(batch.get(0));
    }

    @Test
    void theExtraPointsOfATimeOutComeOutOfTheRulesShare() {
        try {
            github.atOnce(() -> {
                open(repositoryOf("quay"), heavy -> github.faults().chokeOn(heavy.id()));
                quay.rateLimit().startHour(5000);
                return quay;
            });

            // A hundred points take 24 minutes to earn, and without them nothing is owed beyond 15.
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
        return Instant.parse(rig.bean(Scheduler.class)
                .getJobDetail(JobKey.jobKey("watch"))
                .getJobDataMap()
                .getOrDefault("paidUntil " + rig.bean(GitHubs.class).of(owner).name(), Instant.EPOCH)
                .toString());
    }

    @Test
    void aWebhookEnrolsWithoutASearch() {
        dropTheJobAsANodeWithoutRulesDoes();
        github.faults().always("search", Faults.Fault.FORBIDDEN);
        github.webhooks().sendTo(rig.api().url());
        github.webhooks().duplicate(1);

        var pr = open(repositoryOf("pier"), labelled -> labelled.setLabels("loop"));

        enrolled(pr);
        assertThat(pr.copilot().requests()).isOne();
    }
}

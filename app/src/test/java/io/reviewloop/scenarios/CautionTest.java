package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Recap;
import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Threads;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A service that is set up to hold back: the quiet period, the spend caps, and privacy. */
class CautionTest extends Scenario {
    @Override
    List<String> settings() {
        return List.of(
                "reviewloop.quiet-period=2m",
                "reviewloop.spend.per-loop=25",
                "reviewloop.spend.per-day=35",
                "reviewloop.privacy.private-repositories=deny");
    }

    @BeforeEach
    void startANewDay() {
        rig.clock.advance(Duration.between(
                rig.clock.instant(),
                rig.clock.instant().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofHours(25))));
    }

    private static boolean isQuiet(LoopView loop) {
        return loop.reason().contains("has been quiet");
    }

    private void waitOutTheQuietPeriod(LoopHandle loop) {
        loop.until(CautionTest::isQuiet);
        rig.clock.advance(Duration.ofMinutes(2));
    }

    @Test
    void fivePushesInAMinuteBuyOneReviewAfterTheQuietPeriod() {
        var pr = pullRequest();
        var loop = follow(pr);
        loop.converges();

        for (int push = 0; push < 5; push++) {
            String head = pr.push(Map.of("d.txt", "try " + push));
            LoopHandle.eventually(() -> assertThat(rig.count("loop WHERE sighting ->> 'head' = '%s'".formatted(head)))
                    .isOne());
            rig.clock.advance(Duration.ofSeconds(12));
        }
        rig.clock.advance(Duration.ofSeconds(61));
        pr.comment(teammate(), "/reviewloop look");
        LoopHandle.eventually(() -> assertThat(pr.comments()).hasSize(3));
        loop.until(CautionTest::isQuiet);
        assertThat(pr.copilot().requests())
                .as("two minutes after the first push, not the last")
                .isEqualTo(1);
        assertThat(statusComment(pr)).contains("quiet for 2 minutes");
        rig.clock.advance(Duration.ofSeconds(49));

        assertThat(loop.converges().proof().headOid()).isEqualTo(new CommitId(pr.head()));
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void aBusyDayEndsInATrueProof() {
        var pr = pullRequestWithRules("verify: \"! grep -q SYNTAX a.txt\"\n");
        pr.checks()
                .always(
                        "build",
                        head -> head.file("c.txt").contains("BROKEN")
                                ? Optional.of("c.txt: the fare is missing")
                                : Optional.empty());
        List<String> first = List.of(
                "Off by one.",
                "A leak.",
                "Unchecked cast.",
                "Stale comment.",
                "Wrong unit.",
                "Rename this.",
                "Use a queue.",
                "Lost update.");
        List<String> second = List.of(
                "Negative fare.",
                "Timezone ignored.",
                "Swallowed error.",
                "Inline the variable.",
                "Missing flush.",
                "Double charge.");
        pr.copilot().will(spreadOut(first, 1), spreadOut(second, 20));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.worker().judges("Inline", "decline.style", "It reads well.");
        pr.worker().judges("queue", "escalate.design", "A trade-off.");
        pr.worker().fixes("Off by one", "Counted from zero.", task -> {
            task.replace("a.txt", "line 1\n", "line 0\n");
            pr.push(Map.of("notes.txt", "the author's first\n"));
        });
        pr.worker().fixes("Double charge", "Charged once.", task -> task.replace("c.txt", "line 30", "BROKEN"));
        pr.worker()
                .fixes(
                        "the fare is missing",
                        "Kept the fare.",
                        task -> task.replace("c.txt", "BROKEN", "charged once"));
        pr.copilot().will(new Script.Silence(true));
        var loop = register(pr);

        loop.until(CautionTest::isQuiet);
        pr.review(teammate(), "", on("b.txt", 39, "Is this ours?"));
        waitOutTheQuietPeriod(loop);
        loop.awaitsReview(2);
        pr.push(Map.of("notes.txt", "the author's second\n"));
        pr.copilot().submit(Script.clean());
        waitOutTheQuietPeriod(loop);
        LoopView end = loop.converges();

        assertThat(end.round()).isEqualTo(4);
        assertThat(end.proof())
                .extracting(Proof::headOid, Proof::reviewCommitOid)
                .containsOnly(new CommitId(pr.head()));
        assertThat(end.proof().checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(end.proof().escalated())
                .containsExactly(
                        loop.finding("queue").id(), loop.finding("Is this ours").id());
        assertThat(pr.threads())
                .hasSize(15)
                .allMatch(thread -> thread.ourReplies().size() == 1)
                .filteredOn(FakeThread::isResolved)
                .hasSize(13);
        String us = Account.TOKEN_OWNER.login();
        assertThat(pr.commits())
                .extracting(FakePullRequest.Commit::author)
                .containsExactly("Author", "Author", us, us, us, "Author");
        assertThat(theReply(pr, "Off by one")).contains(pr.commits().get(2).oid());
        assertThat(pr.worker().tasks("fix"))
                .as("three files twice, and the check; none again for the moved head")
                .hasSize(7);
        assertThat(pr.copilot().requests()).isEqualTo(4);
    }

    private static Script.Review spreadOut(List<String> comments, int firstLine) {
        return Script.findings(IntStream.range(0, comments.size())
                .mapToObj(index -> on("abc".charAt(index % 3) + ".txt", firstLine + 2 * index, comments.get(index)))
                .toArray(InlineComment[]::new));
    }

    @Test
    void theLoopsCapHandsOffWhateverTheJudgeSaysAndTheDaysCapBlocksUntilMidnight() {
        var pr = pullRequest();
        pr.copilot()
                .willAlways(
                        round -> round > 3 ? Script.clean() : Script.findings(on("a.txt", round, "Defect " + round)));
        pr.worker().recaps("CONTINUE", "Worth it.");
        var loop = register(Map.of("pullRequest", pr.url(), "effort", "MAX"));

        assertThat(loop.handsOff()).contains("$20.00", "$25.00", "reviewloop.spend.per-loop");
        assertThat(loop.recaps()).extracting(Recap::round).containsExactly(2);

        assertThat(loop.resume().reaches(LoopState.BLOCKED).reason()).contains("reviewloop.spend.per-day", "midnight");
        assertThat(pr.copilot().requests()).isEqualTo(3);
        rig.clock.advance(Duration.ofDays(1));
        assertThat(loop.converges().round()).isEqualTo(4);
    }

    @Test
    void loopsThatStartTogetherCannotPassTheDaysCapTogether() {
        List<FakePullRequest> all = Stream.generate(this::pullRequest).limit(5).toList();
        all.forEach(pr -> pr.copilot().will(new Script.Silence(true)));
        List<LoopHandle> loops = Threads.map(all, pr -> register(Map.of("pullRequest", pr.url(), "effort", "MAX")));

        loops.forEach(loop ->
                loop.until(view -> view.state() == LoopState.BLOCKED || view.phase() == Phase.WAITING_FOR_REVIEW));
        assertThat(all.stream().mapToLong(pr -> pr.copilot().requests()).sum()).isEqualTo(3);
    }

    @Test
    void privateCodeAndAdvisoryForksAreRefusedAtTheDoor() {
        var secret = pullRequest();
        secret.repository().makePrivate();
        var advisory = github.createRepository("harbour/ferry-ghsa-2c9f-x4wq-7hmp", Map.of("a.txt", "a\n"))
                .openPullRequest("Fix", Map.of("a.txt", "b\n"));

        var refusal = rig.api().post("/api/v1/loops", Map.of("pullRequest", secret.url(), "allowConfidential", true));
        assertThat(refusal.status()).isEqualTo(422);
        assertThat(refusal.detail()).contains("privacy.private-repositories");
        assertThat(rig.api()
                        .post("/api/v1/loops", Map.of("pullRequest", advisory.url()))
                        .detail())
                .contains("security advisory", "allowConfidential");
    }

    @Test
    void anEmbargoLabelStopsARunningLoopAheadOfAnyModelUntilSomebodyOptsIn() {
        var pr = pullRequest();
        var loop = waitingOn(pr);

        pr.setLabels("bug", "Security: Embargoed");
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));

        assertThat(loop.handsOff()).contains("Security: Embargoed");
        assertThat(loop.resume().handsOff()).contains("allowConfidential");
        assertThat(pr.worker().tasks("triage")).isEmpty();
        register(Map.of("pullRequest", pr.url(), "allowConfidential", true)).converges();
    }

    @Test
    void aRulesetThatReviewsEveryPushCannotCarryTheLoopPastTheDaysCap() {
        var pr = pullRequest();
        pr.copilot().reviewOnPush();
        pr.copilot().will(new Script.Silence(true), Script.findings(on("b.txt", 1, "A leak.")));
        var loop = register(pr);
        loop.awaitsReview(0);
        rig.sql("INSERT INTO spend VALUES (%d, -1, 0, 33, false, '%s')".formatted(loop.id(), rig.clock.instant()));

        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("reviewloop.spend.per-day");
        assertThat(pr.copilot().reviews()).isEqualTo(2);
    }
}

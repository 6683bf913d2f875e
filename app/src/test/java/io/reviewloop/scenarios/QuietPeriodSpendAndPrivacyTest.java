package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Proof;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestThreads;
import io.reviewloop.worker.Recap;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the settings that make the service hold back: the quiet period, the spend caps and the privacy policy. */
class QuietPeriodSpendAndPrivacyTest extends ScenarioTestBase {
    @BeforeEach
    void setLimits() {
        rig.changeSettings(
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

    private static boolean isWaitingForQuietPeriod(LoopView loop) {
        return loop.reason().contains("has been quiet");
    }

    private void waitOutTheQuietPeriod(LoopHandle loop) {
        loop.until(QuietPeriodSpendAndPrivacyTest::isWaitingForQuietPeriod);
        rig.clock.advance(Duration.ofMinutes(2));
    }

    @Test
    void fivePushesInAMinuteLeadToOneReviewAfterTheQuietPeriod() {
        var pr = pullRequest();
        var loop = registerWithFollow(pr);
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
        loop.until(QuietPeriodSpendAndPrivacyTest::isWaitingForQuietPeriod);
        assertThat(pr.copilot().requests())
                .as("two minutes after the first push, not the last")
                .isEqualTo(1);
        assertThat(statusComment(pr)).contains("quiet for 2 minutes");
        rig.clock.advance(Duration.ofSeconds(49));

        assertThat(loop.converges().proof().headOid()).isEqualTo(new CommitId(pr.head()));
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void aLoopWithConcurrentPushesCommentsAndAFailedCheckEndsWithAValidProof() {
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
        pr.copilot().will(reviewAcrossThreeFiles(first, 1), reviewAcrossThreeFiles(second, 20));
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
        pr.copilot().will(new CopilotScript.Silence(true));
        var loop = register(pr);

        loop.until(QuietPeriodSpendAndPrivacyTest::isWaitingForQuietPeriod);
        pr.review(teammate(), "", on("b.txt", 39, "Is this ours?"));
        waitOutTheQuietPeriod(loop);
        loop.awaitsReview(2);
        pr.push(Map.of("notes.txt", "the author's second\n"));
        pr.copilot().submit(CopilotScript.clean());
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
        String us = FakeAccount.TOKEN_OWNER.login();
        assertThat(pr.commits())
                .extracting(FakePullRequest.Commit::author)
                .containsExactly("Author", "Author", us, us, us, "Author");
        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.commits().get(2).oid());
        assertThat(pr.worker().tasks("fix"))
                .as("three files twice, and the check; none again for the moved head")
                .hasSize(7);
        assertThat(pr.copilot().requests()).isEqualTo(4);
    }

    private static CopilotScript.Review reviewAcrossThreeFiles(List<String> comments, int firstLine) {
        return CopilotScript.findings(IntStream.range(0, comments.size())
                .mapToObj(index -> on("abc".charAt(index % 3) + ".txt", firstLine + 2 * index, comments.get(index)))
                .toArray(InlineComment[]::new));
    }

    @Test
    void theLoopSpendCapHandsOffAndTheDailySpendCapBlocksUntilMidnight() {
        rig.changeSettings("reviewloop.spend.per-loop=15", "reviewloop.spend.per-day=18");
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().recaps("CONTINUE", "Worth it.");
        var loop = register(Map.of("pullRequest", pr.url(), "effort", "MAX"));

        assertThat(loop.handsOff()).contains("$10.00", "$15.00", "reviewloop.spend.per-loop");
        assertThat(loop.recaps()).extracting(Recap::round).containsExactly(1);

        assertThat(loop.resume().reaches(LoopState.BLOCKED).reason()).contains("reviewloop.spend.per-day", "midnight");
        assertThat(pr.copilot().requests()).isEqualTo(1);
        rig.clock.advance(Duration.ofDays(1));
        assertThat(loop.converges().round()).isEqualTo(2);
    }

    @Test
    void whatTheModelCostsCountsInBothCapsAndNoFinishedTaskIsPaidForTwice(@TempDir Path folder) throws Exception {
        var pr = pullRequest();
        pr.copilot()
                .will(
                        CopilotScript.findings(on("a.txt", 1, "Off by one.")),
                        CopilotScript.findings(on("b.txt", 1, "A leak.")));
        pr.worker().reportsUsage(Map.of("model", "<b>big</b>", "inputTokens", 900, "outputTokens", 100, "dollars", 12));
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("$1.50 and its model $24.00", "reviewloop.spend.per-loop");
        assertThat(loop.current().cause()).isEqualTo("model_spend_cap");
        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head());
        assertThat(pr.worker().tasks("recap")).isEmpty();
        String spend = "Reviews: 1, an estimated $1.50. Model: 2 runs, 2,000 tokens, $24.00.";
        assertThat(statusComment(pr)).contains(spend).doesNotContain("big");
        assertThat(terminalIn(folder).run("status", loop.id()).exits(0).out()).contains(spend);

        assertThat(loop.resume().reaches(LoopState.BLOCKED).cause()).isEqualTo("daily_spend_cap");
        assertThat(statusComment(pr)).contains("midnight");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(rig.api().get("/api/v1/spend").text()).contains("\"reviewDollars\":3.0", "\"dollars\":36.0");
        assertThat(rig.api().get("/actuator/prometheus").text())
                .contains(
                        "reviewloop_spend_today_dollars{kind=\"reviews\"} 3.0",
                        "reviewloop_spend_today_dollars{kind=\"model\"} 36.0",
                        "reviewloop_model_dollars_total{task=\"fix\",worker=\"command\"}");
        assertThat(dashboardClient().signedIn().open("/loops/" + loop.id()).body())
                .contains("&lt;b&gt;big&lt;/b&gt;", "3 runs, 3,000 tokens, $36.00.", "of at most $35.00");

        pr.worker().reportsUsage(Map.of());
        rig.clock.advance(Duration.ofDays(1));
        assertThat(loop.converges().spend().model()).isEqualTo(new ModelUsage(4, 1, 2700, 0, 300, 0, 36.0));
        assertThat(rig.api()
                        .get(loop.path() + "/model-usage")
                        .json()
                        .path("items")
                        .valueStream()
                        .map(item -> "%s %s %s"
                                .formatted(
                                        item.path("task").asString(),
                                        item.path("model").asString("").isEmpty() ? "unreported" : "reported",
                                        item.at("/usage/runs"))))
                .containsExactly("fix unreported 1", "fix reported 1", "triage reported 2");
        assertThat(rig.count("worker_failure")).isZero();
    }

    @Test
    void concurrentLoopsCannotExceedTheDailySpendCap() {
        List<FakePullRequest> all = Stream.generate(this::pullRequest).limit(5).toList();
        all.forEach(pr -> pr.copilot().will(new CopilotScript.Silence(true)));
        List<LoopHandle> loops =
                TestThreads.mapInParallel(all, pr -> register(Map.of("pullRequest", pr.url(), "effort", "MAX")));

        loops.forEach(loop ->
                loop.until(view -> view.state() == LoopState.BLOCKED || view.phase() == Phase.WAITING_FOR_REVIEW));
        assertThat(all.stream().mapToLong(pr -> pr.copilot().requests()).sum()).isEqualTo(3);
    }

    @Test
    void privateRepositoriesAndAdvisoryForksAreRejectedAtRegistration() {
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
    void anEmbargoLabelStopsALoopBeforeAnyModelCallUntilSomebodyOptsIn() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);

        pr.worker().judges("Off by one", "decline.style", "It is intended.");
        pr.setLabels("bug", "Security: Embargoed");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        assertThat(loop.handsOff()).contains("Security: Embargoed");
        assertThat(loop.resume().handsOff()).contains("allowConfidential");
        assertThat(pr.worker().tasks("triage")).isEmpty();
        register(Map.of("pullRequest", pr.url(), "allowConfidential", true)).converges();
    }

    @Test
    void automaticReviewsOnPushCannotTakeALoopPastTheDailySpendCap() {
        var pr = pullRequest();
        pr.copilot().reviewOnPush();
        pr.copilot().will(new CopilotScript.Silence(true), CopilotScript.findings(on("b.txt", 1, "A leak.")));
        var loop = register(pr);
        loop.awaitsReview(0);
        rig.sql(
                "INSERT INTO spend (loop_id, reviewer, run, dollars, reserved, spent_at) VALUES (%d, 'Copilot', 0, 33, false, '%s')"
                        .formatted(loop.id(), rig.clock.instant()));

        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("reviewloop.spend.per-day");
        assertThat(pr.copilot().reviews()).isEqualTo(2);
    }
}

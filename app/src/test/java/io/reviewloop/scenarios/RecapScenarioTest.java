package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.testing.SampleData;
import io.reviewloop.worker.Recap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RecapScenarioTest extends ScenarioTestBase {
    private FakePullRequest pullRequestAfterRounds(int rounds) {
        var pr = pullRequest();
        IntStream.range(0, rounds).forEach(round -> pr.copilot().submit(CopilotScript.clean()));
        pr.push(Map.of("d.txt", "not reviewed yet\n"));
        return pr;
    }

    @Test
    void stoppingAndRegisteringAgainCannotSkipTheRecap() {
        var pr = pullRequestAfterRounds(9);
        pr.copilot().will(new CopilotScript.Silence(true));
        pr.worker().recaps("HAND_OFF", "Enough.");
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        var loop = register(pr);
        loop.awaitsReview(9);

        loop.act("stop");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));

        assertThat(register(pr).handsOff()).contains("recap at round 10");
        assertThat(register(pr).handsOff()).as("only resuming overrules it").contains("recap at round 10");
        assertThat(pr.copilot().requests()).isEqualTo(1);
        assertThat(pr.worker().tasks("recap")).hasSize(1);
    }

    @Test
    void registeringAtRound23RecapsTheWholeHistoryOnce() {
        var pr = pullRequestAfterRounds(23);
        var loop = register(pr);

        assertThat(loop.converges().round()).isEqualTo(24);
        assertThat(loop.recaps())
                .extracting(Recap::round, Recap::verdict)
                .containsExactly(tuple(23, Recap.Verdict.CONTINUE));
        JsonNode rounds = pr.worker().tasks("recap").get(0).input().path("rounds");
        assertThat(rounds).hasSize(23).allMatch(round -> round.path("commit").isNull());
        assertThat(statusComment(pr)).contains("Recap at round 23: CONTINUE");
    }

    @Test
    void aLoopIsStoppedAtRoundTenWithTheSignsOfDriftAndResumingCountsAsContinue() {
        var pr = pullRequestAfterRounds(8);
        pr.copilot()
                .will(
                        CopilotScript.findings(on("a.txt", 1, "Rename this.")),
                        CopilotScript.findings(on("a.txt", 20, "Add a framework.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.worker().fixes("framework", "Added it.", task -> task.write("framework.txt", SampleData.numberedLines(200)));
        pr.worker().recaps("HAND_OFF", "Only nits since round 2.");
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("recap at round 10", "Only nits since round 2.");
        assertThat(pr.copilot().requests()).isEqualTo(2);
        assertThat(pr.commits()).as("the author's two, and the fix of round 10").hasSize(3);
        assertThat(pr.threads()).hasSize(2).allMatch(FakeThread::isResolved);
        assertThat(statusComment(pr))
                .contains("Recap at round 10: HAND_OFF", "Only nits since round 2.", "self-reversal: quiet");
        assertThat(loop.recaps().get(0).signals())
                .filteredOn(Recap.Signal::fired)
                .extracting(Recap.Signal::evidence)
                .containsExactly(
                        "Our commits touched 1 file outside the original diff: framework.txt.",
                        "Our commits added 200 lines net outside the original diff.",
                        "Our commits added 200 lines net to an original diff of 121 lines.");

        assertThat(loop.resume().converges().round()).isEqualTo(11);
        assertThat(loop.recaps())
                .extracting(Recap::verdict, Recap::byPerson, Recap::judgeVerdict)
                .containsExactly(tuple(Recap.Verdict.CONTINUE, true, Recap.Verdict.HAND_OFF));
    }

    @Test
    void roundsWithoutReviewLoopCommitsAreNeverReverted() {
        var pr = pullRequestAfterRounds(10);
        pr.worker().recaps("REVERT_AND_SHIP", "The last rounds drifted.", 8, 9);

        assertThat(register(pr).handsOff()).contains("The last rounds drifted.", "(8, 9)", "only its own commits");
        assertThat(pr.commits()).hasSize(2);
    }

    @Test
    void aRecapThatFailsTwiceHandsOffAndResumingAsksAgain() {
        var pr = pullRequestAfterRounds(10);
        pr.worker().prints("recap", "{\"verdict\": \"PROBABLY\"}");
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("The judge failed twice");
        assertThat(pr.worker().tasks("recap")).hasSize(2);
        assertThat(loop.recaps()).isEmpty();

        pr.worker().answersAgain("recap");
        pr.worker().recaps("HAND_OFF", "Enough.");
        assertThat(loop.resume().handsOff()).contains("Enough.");
        assertThat(pr.copilot().requests()).isZero();
    }

    @Test
    void automaticReviewsOnPushCannotTakeALoopPastTheRecap() {
        var pr = pullRequestAfterRounds(9);
        pr.copilot().reviewOnPush();
        pr.copilot().willAlways(round -> CopilotScript.findings(on("a.txt", round, "Point " + round)));
        pr.worker().recaps("HAND_OFF", "Enough.");

        assertThat(register(pr).handsOff()).contains("recap at round 11", "Enough.");
        assertThat(pr.copilot().reviews()).isEqualTo(11);
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }
}

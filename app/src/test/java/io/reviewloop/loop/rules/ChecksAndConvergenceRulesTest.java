package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Grounds;
import io.reviewloop.testing.SampleData;
import io.reviewloop.workspace.build.Verification;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which failed checks keep a loop from converging, and which the proof only records. */
class ChecksAndConvergenceRulesTest {
    private static Checks.Baseline baseline(String runs, Verification.Result result) {
        var given = new Given().prepared(Verification.withoutBuild(result)).checks(SampleData.checkRuns(runs));
        return ((Step.Push) given.decide()).baseline();
    }

    @ParameterizedTest
    @CsvSource({
        "no-defects, DECLINE, decline.style, false, true",
        "clean-review, DECLINE, decline.style, false, false",
        "no-defects, DECLINE, decline.style, , true",
        "no-defects, DECLINE, decline.style, true, false",
        "no-defects, DECLINE, decline.convention, false, true",
        "no-defects, DECLINE, decline.convention, , false",
        "no-defects, DECLINE, decline.intended, true, false",
        "no-defects, DECLINE, decline.incorrect, false, false",
        "no-defects, ESCALATE, escalate.design, false, false"
    })
    void aReviewWithFindingsIsTheProofOnlyIfNoneCanBeADefect(
            String convergeOn, Action action, String rule, Boolean defect, boolean converges) {
        Step step = new Given()
                .repositoryFile("converge-on: " + convergeOn)
                .review("18-e-clean.md")
                .thread("a.txt", 1, false)
                .observed()
                .answered(new Decision(action, rule, "Because.").withGrounds(new Grounds(defect, List.of())))
                .threadsResolved()
                .decide();

        assertThat(step).isInstanceOf(converges ? Step.Converge.class : Step.RequestReview.class);
        if (converges) {
            assertThat(step.proof().findingsWithoutDefect()).hasSize(1);
            assertThat(CauseText.forOperator(step.cause()))
                    .contains("Its 1 finding claimed no defect", "converge-on: no-defects")
                    .doesNotContain("nothing new");
        }
    }

    @Test
    void aFindingThatWasResolvedBeforeTriageMayHaveBeenADefect() {
        Given given = new Given()
                .repositoryFile("converge-on: no-defects")
                .review("18-e-clean.md")
                .thread("a.txt", 1, true);

        assertThat(given.observed().decide()).isInstanceOf(Step.RequestReview.class);
    }

    @Test
    void checksThatFailedBeforeOurPushAndCopilotsOwnCheckAreOnlyRecorded() {
        Step step = new Given()
                .pushed(baseline("copilot-pull-request-reviewer PASSED, lint FAILED", Verification.Result.VERIFIED))
                .checks(SampleData.checkRuns("copilot-pull-request-reviewer FAILED, lint FAILED"))
                .review("18-e-clean.md")
                .decide();

        assertThat(step.proof().checks().items())
                .extracting(Checks.Check::name, Checks.Check::state)
                .containsExactly(
                        tuple("copilot-pull-request-reviewer", Checks.State.FAILED),
                        tuple("lint", Checks.State.FAILED));
        assertThat(CauseText.forOperator(step.cause())).endsWith("Checks that fail: lint.");
    }

    @ParameterizedTest
    @CsvSource({
        "FAILED, HandOff, before any check had verified our fix",
        "PENDING, Wait, build",
        "PASSED, RequestReview, Copilot"
    })
    void aPushOnTopOfAnUnverifiedFixMustPassItsChecks(Checks.State state, String kind, String reason) {
        Step step = new Given()
                .unverifiedPushBelowTheHead(baseline("build PASSED", Verification.Result.INCOMPLETE))
                .checks(state)
                .decide();

        assertThat(step.getClass().getSimpleName()).isEqualTo(kind);
        assertThat(CauseText.forOperator(step.cause())).contains(reason);
    }
}

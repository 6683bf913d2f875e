package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.testing.SampleData;
import io.reviewloop.workspace.build.Verification;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which failed checks keep a loop from converging, and which the proof only records. */
class ChecksAndConvergenceRulesTest {
    private static Checks.Baseline baseline(String runs, Verification.Result result) {
        var given = new Given().prepared(Verification.withoutBuild(result)).checks(SampleData.checkRuns(runs));
        return ((Step.Push) given.decide()).baseline();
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

package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.testing.SampleData;
import io.reviewloop.workspace.build.Verification;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostPushCheckRulesTest {
    private static Checks.Baseline baseline(String runs, Verification.Result result) {
        return ((Step.Push) new Given()
                        .prepared(Verification.withoutBuild(result))
                        .checks(SampleData.checkRuns(runs))
                        .decide())
                .baseline();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VERIFIED   | a PASSED                     | a FAILED, a PASSED           | 0  | Asking Copilot
            VERIFIED   | a FAILED, a PASSED           | a FAILED                     | 0  | Our push broke a
            VERIFIED   | a FAILED                     | a FAILED                     | 0  | Asking Copilot
            VERIFIED   | X:push:a FAILED, a PASSED    | X:push:a FAILED, a PASSED    | 0  | Asking Copilot
            VERIFIED   | X:push:a FAILED, a PASSED    | X:push:a FAILED, a FAILED    | 0  | Our push broke a
            VERIFIED   | a PENDING                    |                              | 0  | ChecksPending
            VERIFIED   | a PENDING                    | a PENDING                    | 59 | ChecksPending
            VERIFIED   | a PENDING                    | a PENDING                    | 60 | unfinished=[a], required=[]
            VERIFIED   | a PENDING                    | a FAILED                     | 0  | a failed after our push
            VERIFIED   | a PENDING                    | a PASSED                     | 0  | Asking Copilot
            VERIFIED   | a PASSED, b PASSED           | a PASSED                     | 9  | ChecksPending
            VERIFIED   | a PASSED, b PASSED           | a PASSED                     | 10 | Asking Copilot
            VERIFIED   | a PASSED, b PASSED required  | a PASSED                     | 59 | ChecksPending
            VERIFIED   | a PASSED, b PASSED required  | a PASSED                     | 60 | unfinished=[], required=[b]
            VERIFIED   | a PASSED                     |                              | 60 | Asking Copilot
            INCOMPLETE | a PASSED                     |                              | 60 | unfinished=[], required=[]
            INCOMPLETE | a PASSED, b PASSED           | b SKIPPED                    | 60 | unfinished=[], required=[]
            INCOMPLETE | a PASSED, b PASSED           | b PASSED                     | 10 | Asking Copilot
            """)
    void theStepAfterOurPushDependsOnTheChecksBeforeAndAfterIt(
            Verification.Result result, String before, String after, int minutes, String expected) {
        var given = new Given().pushed(baseline(before, result)).checks(SampleData.checkRuns(after));

        assertThat(given.decideAfter(Duration.ofMinutes(minutes)).cause().toString())
                .contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            e2e      | no      | e2e FAILED                 | 0  | e2e failed after our push. Running it once more
            e*       | no      | e2e FAILED                 | 0  | Running it once more
            e.e      | no      | e2e FAILED                 | 0  | Our push broke e2e
            e2e      | no      | :app:e2e FAILED            | 0  | Our push broke e2e
            e2e      | no      | e2e FAILED running         | 0  | RerunPending
            e2e      | no      | e2e FAILED running         | 60 | Our push broke e2e
            e2e      | sent    | e2e FAILED                 | 1  | RerunPending
            e2e      | sent    | e2e FAILED                 | 2  | Our push broke e2e
            e2e      | sent    | e2e FAILED, e2e PENDING    | 5  | ChecksPending
            e2e      | sent    | e2e FAILED, e2e FAILED     | 0  | Our push broke e2e
            e2e      | sent    | e2e FAILED, e2e PASSED, all PASSED  | 0 | Asking Copilot
            e2e      | sent    | e2e FAILED, e2e PENDING, all FAILED | 0 | RerunPending[checks=[e2e]]
            e2e, all | sent    | e2e FAILED, all FAILED     | 0  | RerunPending
            e2e, all | sent    | e2e FAILED, e2e PASSED, all FAILED  | 0 | all failed after our push. Running it
            e2e      | refused | e2e FAILED                 | 0  | Our push broke e2e
            """)
    void aListedJobIsRunAgainOnce(String listed, String rerun, String after, int minutes, String expected) {
        Checks.Baseline before = baseline("e2e PASSED, all PASSED", Verification.Result.VERIFIED);
        List<CheckRun> runs = SampleData.checkRuns(after);
        if (!rerun.equals("no")) {
            before = before.with(
                    new Checks.Rerun(runs.get(0).key(), runs.get(0).check().id(), Given.NOON, rerun.equals("refused")));
        }
        var given = new Given()
                .repositoryFile("rerun-checks: [%s]".formatted(listed))
                .pushed(before)
                .checks(runs);

        assertThat(given.decideAfter(Duration.ofMinutes(minutes)).cause().toString())
                .contains(expected);
    }

    @Test
    void aPendingCheckIsNamedWhileTheLoopWaitsAndWhenItHandsOff() {
        var given = new Given()
                .pushed(baseline("build PASSED", Verification.Result.VERIFIED))
                .checks(Checks.State.PENDING);

        assertThat(given.decide()).isInstanceOfSatisfying(Step.Wait.class, wait -> {
            assertThat(wait.phase()).isEqualTo(Phase.WAITING_FOR_CHECKS);
            assertThat(wait.until()).isBefore(Given.NOON.plus(Duration.ofHours(1)));
            assertThat(CauseText.forOperator(wait.cause())).contains("build", "run it again");
        });
        Step late = given.decideAfter(Duration.ofMinutes(61));
        assertThat(late).isInstanceOf(Step.HandOff.class);
        assertThat(CauseText.forOperator(late.cause())).contains("have not finished: build");
    }

    @Test
    void checksThatTheTokenCannotReadAreNotWaitedFor() {
        var given = new Given()
                .pushed(baseline("build PASSED", Verification.Result.VERIFIED))
                .checks(Checks.State.UNKNOWN);

        assertThat(given.decide()).isInstanceOf(Step.RequestReview.class);
    }

    @ParameterizedTest
    @CsvSource({"PASSED, true", "PENDING, false", "FAILED, false", "NONE, false", "UNKNOWN, false"})
    void aHandOffOverChecksEndsWhenTheyPass(Checks.State state, boolean wakes) {
        Duration late = Duration.ofHours(1);
        var given = new Given()
                .pushed(baseline("build PASSED", Verification.Result.VERIFIED))
                .checks(Checks.State.CANCELLED);
        given.statusAfter(given.decideAfter(late)).checks(state);

        assertThat(given.decideAfter(late)).isInstanceOf(wakes ? Step.Reactivate.class : Step.StayInactive.class);
    }

    @Test
    void aHandOffForAnotherCauseDoesNotEndWhenChecksPass() {
        var given = new Given()
                .pushed(baseline("build PASSED", Verification.Result.VERIFIED))
                .checks(Checks.State.PASSED);

        assertThat(given.statusAfter(new Step.HandOff(new Cause.RoundLimit(30))).decide())
                .isInstanceOf(Step.StayInactive.class);
    }
}

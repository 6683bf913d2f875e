package io.reviewloop.loop.rules;

import static io.reviewloop.testing.SampleData.checkRuns;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AuthorCheckRulesTest {
    private static Given given(String head, String base) {
        return new Given()
                .repositoryFile("fix-checks: all")
                .checks(checkRuns(head))
                .baseChecks(checkRuns(base));
    }

    private static Given failingLint() {
        return given("lint FAILED", "lint PASSED");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # head                      | base                       | minutes | step
            lint FAILED                 | lint PASSED                | 0  | ReadChecks
            lint FAILED                 | lint FAILED                | 0  | Converge
            lint FAILED                 | lint SKIPPED               | 0  | ReadChecks
            lint FAILED                 | lint CANCELLED             | 0  | ReadChecks
            lint FAILED                 | build PASSED               | 0  | ReadChecks
            lint FAILED                 |                            | 0  | ReadChecks
            lint FAILED                 | lint PENDING               | 59 | Wait
            lint FAILED                 | lint PENDING               | 60 | Converge
            lint PENDING                | lint PASSED                | 59 | Wait
            lint PENDING                | lint PASSED                | 60 | Converge
            lint PENDING                | lint FAILED                | 0  | Converge
            lint FAILED                 | build FAILED               | 0  | ReadChecks
            lint FAILED                 | build PENDING              | 59 | Wait
            lint FAILED                 | build PENDING              | 60 | Converge
            lint FAILED                 | lint PASSED, build PENDING | 0  | ReadChecks
            lint PENDING                |                            | 59 | Wait
            lint PENDING                |                            | 60 | Converge
            lint CANCELLED              |                            | 0  | Converge
            lint CANCELLED              | lint PASSED                | 0  | Converge
            lint PASSED                 | lint PENDING               | 0  | Converge
            lint FAILED, build PENDING  | lint PASSED, build PASSED  | 59 | Wait
            lint FAILED, build PENDING  | lint PASSED, build PASSED  | 60 | ReadChecks
            copilot-pull-request-reviewer FAILED | copilot-pull-request-reviewer PASSED | 0 | Converge
            """)
    void aCheckThatFailsOnTheHeadAndNotOnTheBaseBecomesAFinding(String head, String base, int minutes, String step) {
        assertThat(given(head, base)
                        .review("18-e-clean.md")
                        .decideAfter(Duration.ofMinutes(minutes))
                        .getClass()
                        .getSimpleName())
                .isEqualTo(step);
    }

    @Test
    void byDefaultTheAuthorsChecksAreLeftAlone() {
        assertThat(failingLint().repositoryFile("fix-checks: own").decide()).isInstanceOf(Step.RequestReview.class);
    }

    @Test
    void aCheckThatAlreadyFailedBeforeOurPushIsStillTakenUpUnlessThatWasTheSingleIteration() {
        var before = new Checks.Baseline(
                List.of(), List.of("lint"), List.of(), false, List.of(), List.of("CI/pull_request/lint"), List.of());

        assertThat(failingLint().pushed(before).decide()).isInstanceOf(Step.ReadChecks.class);
        assertThat(failingLint().pushed(before).singleIteration().decide()).isInstanceOf(Step.Converge.class);
    }

    @Test
    void resumingPastFailedChecksStartsNoNewTry() {
        assertThat(failingLint().pushed(null).decide()).isInstanceOf(Step.RequestReview.class);
    }

    @Test
    void theRecapGateAndTheRoundLimitComeFirst() {
        assertThat(failingLint().roundsOfOlderHeads(10).decide()).isInstanceOf(Step.RunRecap.class);

        Given given = failingLint();
        for (int push = 0; push < 30; push++) {
            given.change(Change.State.PUSHED, new CommitId("b".repeat(40)));
        }
        assertThat(given.decide().cause()).isEqualTo(new Cause.RoundLimit(30));
    }

    @Test
    void aCheckIsLeftAloneIfItAwaitsApprovalOrTheBaseCannotBeRead() {
        CheckRun deploy = checkRuns("deploy PENDING").get(0);
        Given held =
                given(null, null).checks(List.of(new CheckRun(deploy.check(), deploy.suite(), null, 1, false, true)));
        Given unreadable = new Given().repositoryFile("fix-checks: all").checks(checkRuns("lint FAILED"));

        assertThat(List.of(held.decide(), unreadable.decide())).hasOnlyElementsOfType(Step.RequestReview.class);
    }

    @ParameterizedTest
    @CsvSource({"2, false, FIX", "3, false, ESCALATE", "3, true, FIX"})
    void theFixesOfEarlierRunsCountUntilTheyAreRenewed(int fixes, boolean renew, Action action) {
        var first = CarriedState.initial(Given.HEAD, new CarriedState.Used(0, fixes, 0, 0, 0, 0, fixes), Given.NOON);
        CarriedState second = new Given().continuing(first).carried();

        var step = (Step.ReadChecks)
                failingLint().continuing(renew ? second.renewed() : second).decide();

        assertThat(step.decision().action()).isEqualTo(action);
    }
}

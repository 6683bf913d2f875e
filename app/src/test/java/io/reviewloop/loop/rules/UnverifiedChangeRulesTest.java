package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.workspace.build.Verification;
import io.reviewloop.workspace.repository.RepositorySettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnverifiedChangeRulesTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            VERIFIED     | NONE    | HOLD | push
            NO_CODE      | NONE    | HOLD | push
            NO_COMMANDS  | PASSED  | PUSH | push
            NO_COMMANDS  | PASSED  | HOLD | NO_COMMANDS
            INCOMPLETE   | PASSED  | PUSH | push for the checks
            INCOMPLETE   | PENDING | HOLD | push for the checks
            INCOMPLETE   | NONE    | PUSH | NO_CHECKS
            INCOMPLETE   | SKIPPED | PUSH | NO_CHECKS
            INCOMPLETE   | FAILED  | PUSH | CHECKS_FAIL
            INCOMPLETE   | UNKNOWN | PUSH | CHECKS_UNREADABLE
            INCONCLUSIVE | PASSED  | PUSH | INCONCLUSIVE
            """)
    void aChangeIsPushedOnlyIfSomethingCanVerifyItOrTheRepositoryHasNoCommands(
            Verification.Result result,
            Checks.State checks,
            RepositorySettings.Unverified unverified,
            String expected) {
        Step step = new Given()
                .prepared(Verification.withoutBuild(result))
                .checks(checks)
                .repositoryFile("unverified: " + unverified)
                .decide();

        if (expected.startsWith("push")) {
            assertThat(step)
                    .isInstanceOfSatisfying(
                            Step.Push.class,
                            push -> assertThat(push.baseline().verifies()).isEqualTo(expected.endsWith("checks")));
        } else {
            assertThat(step).isInstanceOf(Step.AwaitApproval.class);
            assertThat(((Cause.RoundNeedsApproval) step.cause()).unverified().kind())
                    .hasToString(expected);
        }
    }
}

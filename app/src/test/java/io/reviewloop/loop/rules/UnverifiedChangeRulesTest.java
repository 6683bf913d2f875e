package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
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
            NO_COMMANDS  | PASSED  | HOLD | asks to hold unverified fixes
            INCOMPLETE   | PASSED  | PUSH | push for the checks
            INCOMPLETE   | PENDING | HOLD | push for the checks
            INCOMPLETE   | NONE    | PUSH | has no checks
            INCOMPLETE   | SKIPPED | PUSH | has no checks
            INCOMPLETE   | FAILED  | PUSH | checks fail already
            INCOMPLETE   | UNKNOWN | PUSH | may not read the pull request's checks
            INCONCLUSIVE | PASSED  | PUSH | waits for your approval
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
            assertThat(step.reason()).contains(expected);
        }
    }
}

package io.reviewloop.loop.rules;

import static io.reviewloop.github.Checks.State.FAILED;
import static io.reviewloop.github.Checks.State.PASSED;
import static io.reviewloop.github.Checks.State.PENDING;
import static io.reviewloop.github.Checks.State.UNKNOWN;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Cause.Unverified.Kind;
import io.reviewloop.loop.Change;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.build.Verification;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.Optional;

/** Decides what happens to a change that ReviewLoop's own build did not verify. */
final class UnverifiedChangeRules {
    private UnverifiedChangeRules() {}

    /** Whether the pull request's checks will verify the change once it is pushed. */
    static boolean isLeftToChecks(RuleInput input, Change change) {
        // By setting the mode to ci, the operator has said that checks will run, even if the head has none yet.
        return change.verification().result() == Verification.Result.INCOMPLETE
                && (input.policy().builds().ciMode() || hasUsableChecks(input));
    }

    /** A check that already fails would also fail with a broken fix, so it cannot verify one. */
    private static boolean hasUsableChecks(RuleInput input) {
        Checks checks = input.snapshot().codeChecks();
        return !checks.namesInState(PASSED).isEmpty()
                || !checks.namesInState(PENDING).isEmpty();
    }

    /** Why the prepared change needs a person's approval, in any mode. */
    static Optional<Cause.Unverified> reasonToHold(RuleInput input) {
        return FixRules.pushable(input).flatMap(change -> reasonToHold(input, change));
    }

    static Optional<Cause.Unverified> reasonToHold(RuleInput input, Change change) {
        String gaps = change.verification()
                .describeGaps(detail -> "`" + TextFormat.truncate(TextFormat.oneLine(detail), 200) + "`");
        return switch (change.verification().result()) {
            case VERIFIED, NO_CODE -> Optional.empty();
            case INCONCLUSIVE -> Optional.of(new Cause.Unverified(Kind.INCONCLUSIVE, gaps));
            case INCOMPLETE ->
                isLeftToChecks(input, change)
                        ? Optional.empty()
                        : Optional.of(new Cause.Unverified(
                                whyChecksCannotJudge(input.snapshot().codeChecks()), gaps));
            case NO_COMMANDS ->
                input.settings().unverified() == RepositorySettings.Unverified.HOLD
                        ? Optional.of(new Cause.Unverified(Kind.NO_COMMANDS, ""))
                        : Optional.empty();
        };
    }

    private static Kind whyChecksCannotJudge(Checks checks) {
        if (checks.state() == UNKNOWN) {
            return Kind.CHECKS_UNREADABLE;
        }
        return checks.namesInState(FAILED).isEmpty() ? Kind.NO_CHECKS : Kind.CHECKS_FAIL;
    }
}

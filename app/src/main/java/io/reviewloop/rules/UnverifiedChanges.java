package io.reviewloop.rules;

import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Prose;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Verification;
import java.util.Optional;

/** What becomes of a change that ReviewLoop's own build did not verify. */
final class UnverifiedChanges {
    private UnverifiedChanges() {}

    /** Whether the pull request's checks are to judge the change once it is pushed. */
    static boolean isLeftToChecks(Situation at, Change change) {
        // By setting the mode ci, the operator has said that checks will come, even if the head has none yet.
        return change.verification().result() == Verification.Result.INCOMPLETE
                && (at.policy().builds().ciMode() || hasUsableChecks(at));
    }

    /** A check that fails already would fail with a broken fix too, so it cannot judge one. */
    private static boolean hasUsableChecks(Situation at) {
        Checks checks = at.snapshot().checks();
        return !checks.named(Checks.State.PASSED).isEmpty()
                || !checks.named(Checks.State.PENDING).isEmpty();
    }

    /** Why the prepared change needs a person's approval, in any mode. */
    static Optional<String> reasonToHold(Situation at) {
        return Work.pushable(at).flatMap(change -> reasonToHold(at, change));
    }

    static Optional<String> reasonToHold(Situation at, Change change) {
        String gaps = change.verification().describeGaps(detail -> "`" + Prose.clip(Prose.oneLine(detail), 200) + "`");
        return switch (change.verification().result()) {
            case VERIFIED, NO_CODE -> Optional.empty();
            case INCONCLUSIVE -> Optional.of(gaps);
            case INCOMPLETE ->
                isLeftToChecks(at, change)
                        ? Optional.empty()
                        : Optional.of(
                                gaps + " " + whyChecksCannotJudge(at.snapshot().checks()));
            case NO_COMMANDS ->
                at.policy().repository().unverified() == RepositoryRules.Unverified.HOLD
                        ? Optional.of("The repository has no verify commands, and asks to hold unverified fixes.")
                        : Optional.empty();
        };
    }

    private static String whyChecksCannotJudge(Checks checks) {
        if (checks.state() == Checks.State.UNKNOWN) {
            return "ReviewLoop may not read the pull request's checks, so they cannot judge the change.";
        }
        return checks.named(Checks.State.FAILED).isEmpty()
                ? "The pull request has no checks that could judge the change."
                : "The pull request's checks fail already, so they cannot judge the change.";
    }
}

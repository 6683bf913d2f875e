package io.reviewloop.ui.dashboard;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopHistory;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.build.BuildLog;
import java.util.Set;

/** Words the parts of a loop's history. Templates access it as {@code show.history}. */
public final class HistoryFormatter {
    /** A short text, and the CSS class of its colour. */
    public record Pill(String text, String tone) {}

    public String rule(String id) {
        return RuleNames.of(id);
    }

    public Pill outcome(LoopView loop, FindingView finding) {
        if (finding.action() == null) {
            return new Pill("Not decided", "plain");
        }
        boolean yours = finding.needsYou() && loop.state() != LoopState.CLOSED;
        String text = switch (finding.action()) {
            case FIX -> !finding.fixed() ? "To fix" : finding.partlyFixed() ? "Partly fixed" : "Fixed";
            case DECLINE -> isAccepted(finding) ? "Accepted" : "Declined";
            case ESCALATE ->
                yours
                        ? "Needs you"
                        : BuiltInRule.FIX_REVERTED.id().equals(finding.rule()) ? "Reverted" : "Left to a person";
        };
        return new Pill(text, yours ? "yours" : finding.fixed() ? "good" : "plain");
    }

    private static boolean isAccepted(FindingView finding) {
        return finding.aboutWholeReview()
                && Set.of(BuiltInRule.PERSON.id(), Decision.AGENT_RULE).contains(finding.rule());
    }

    public Pill state(LoopHistory.Commit commit) {
        Change change = commit.change();
        if (change.state() != Change.State.PUSHED) {
            return new Pill(change.state() == Change.State.OFFERED ? "Suggested, not pushed" : "Not pushed", "plain");
        }
        return switch (change.revertState()) {
            case STANDING -> new Pill("Pushed", "good");
            case TO_REVERT -> new Pill("To be reverted", "yours");
            case REVERTED -> new Pill("Reverted", "plain");
        };
    }

    public Pill verification(Change change) {
        return switch (change.verification().result()) {
            case VERIFIED -> new Pill("Verified", "good");
            case NO_CODE -> new Pill("Only documentation", "plain");
            case INCOMPLETE, INCONCLUSIVE, NO_COMMANDS ->
                change.isVerifiedByChecks()
                        ? new Pill("Left to the checks", "plain")
                        : new Pill("Not verified", "yours");
        };
    }

    /** The tests of a reproduction are meant to fail. */
    public Pill result(BuildLog build) {
        boolean passed = build.failedCommand() == null;
        String tone = passed ? "good" : "bad";
        return new Pill(
                passed ? "Passed" : "Failed", build.subject() == BuildLog.Subject.REPRODUCTION ? "plain" : tone);
    }

    public String subject(BuildLog build) {
        return switch (build.subject()) {
            case FORMAT -> "Formatter";
            case CHANGE -> "Build with the change";
            case HEAD -> "Build without the change, to compare";
            case BASE -> "Build of the base branch";
            case REPRODUCTION -> "New tests without the fix, where they should fail";
        };
    }

    public String verdict(Recap.Verdict verdict) {
        return switch (verdict) {
            case CONTINUE -> "Continue";
            case REVERT_AND_SHIP -> "Revert some rounds and end";
            case HAND_OFF -> "Hand off to a person";
        };
    }
}

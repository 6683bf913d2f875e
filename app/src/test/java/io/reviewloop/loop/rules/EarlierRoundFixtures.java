package io.reviewloop.loop.rules;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.build.Verification;
import java.util.List;
import java.util.UUID;

/** Short factory methods for the findings, diffs and stored loops of earlier rounds. */
final class EarlierRoundFixtures {
    private EarlierRoundFixtures() {}

    static Finding raised(long id, int round, String path, Integer line, String body) {
        return new Finding(
                id,
                new Finding.Remark(
                        Finding.Source.THREAD,
                        "thread " + id,
                        new NodeId("review " + round),
                        round,
                        path,
                        line,
                        body,
                        "url",
                        "Copilot",
                        ""),
                Finding.ThreadState.OPEN,
                Finding.PriorState.NONE,
                null,
                null,
                null);
    }

    /** The action is the first word of the rule id. A fix belongs to the change of the finding's round. */
    static Finding answered(Finding finding, String rule) {
        Action action = rule.startsWith("decline")
                ? Action.DECLINE
                : rule.startsWith("escalate") ? Action.ESCALATE : Action.FIX;
        return new Finding(
                finding.id(),
                finding.remark(),
                finding.threadState(),
                finding.priorState(),
                new Decision(action, rule, "Because."),
                action == Action.FIX
                        ? new Finding.Fix((long) finding.remark().round(), true, "Mended.", Given.HEAD, null)
                        : null,
                new Finding.Answer(Given.NOON, "reply " + finding.id(), null, false));
    }

    static Change pushed(int round, Change.RevertState fate, Change.ScopeExcess reach, FileStat... files) {
        return new Change(
                round,
                new UUID(0, round),
                1,
                round,
                Change.State.PUSHED,
                new CommitId("base"),
                "",
                List.of(files),
                Verification.withoutBuild(Verification.Result.VERIFIED),
                Given.HEAD,
                Given.NOON,
                List.of(),
                fate,
                reach,
                false,
                null,
                false);
    }

    static Change pushed(int round) {
        return pushed(round, Change.RevertState.STANDING, Change.ScopeExcess.UNKNOWN);
    }

    static FileDiff.Hunk hunk(int line, String removed, String added) {
        return new FileDiff.Hunk(line, removed.lines().toList(), added.lines().toList());
    }

    static FileDiff diff(String path, FileDiff.Hunk... hunks) {
        return new FileDiff(path, path, "1", "2", List.of(hunks));
    }

    /** Returns a stored loop for the rules that read only findings, changes and the round number. */
    static StoredLoop stored(int round, List<Finding> findings, Change... changes) {
        var review = new StoredReview(
                new NodeId("review"),
                "Copilot",
                1,
                round,
                "url",
                Given.HEAD,
                null,
                0,
                0,
                null,
                Given.NOON,
                Given.NOON,
                false);
        return new StoredLoop(
                Given.freshLoop(),
                List.of(review),
                List.of(),
                findings,
                List.of(changes),
                List.of(),
                List.of(),
                null,
                List.of(),
                StoredLoop.EstimatedSpend.NONE);
    }
}

package io.reviewloop.rules;

import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Verification;
import java.util.List;
import java.util.UUID;

/** Findings, diffs and ledgers of earlier rounds, in a line each. */
final class Earlier {
    private Earlier() {}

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
                Finding.Standing.OPEN,
                Finding.Past.NONE,
                null,
                null,
                null);
    }

    /** The rule's first word is the action. A fix is in the change of its round. */
    static Finding answered(Finding finding, String rule) {
        Action action = rule.startsWith("decline")
                ? Action.DECLINE
                : rule.startsWith("escalate") ? Action.ESCALATE : Action.FIX;
        return new Finding(
                finding.id(),
                finding.remark(),
                finding.standing(),
                finding.past(),
                new Decision(action, rule, "Because."),
                action == Action.FIX
                        ? new Finding.Fix((long) finding.remark().round(), true, "Mended.", Given.HEAD, null)
                        : null,
                new Finding.Answer(Given.NOON, "reply " + finding.id(), null, false));
    }

    static Change pushed(int round, Change.Fate fate, Change.Reach reach, FileStat... files) {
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
                null);
    }

    static Change pushed(int round) {
        return pushed(round, Change.Fate.STANDING, Change.Reach.UNKNOWN);
    }

    static FileDiff.Hunk hunk(int line, String removed, String added) {
        return new FileDiff.Hunk(line, removed.lines().toList(), added.lines().toList());
    }

    static FileDiff diff(String path, FileDiff.Hunk... hunks) {
        return new FileDiff(path, path, "1", "2", List.of(hunks));
    }

    /** For the rules that read only findings, changes and the round. */
    static Ledger ledger(int round, List<Finding> findings, Change... changes) {
        var review = new SeenReview(
                new NodeId("review"), 1, round, "url", Given.HEAD, null, 0, 0, null, Given.NOON, Given.NOON);
        return new Ledger(
                null,
                List.of(review),
                List.of(),
                findings,
                List.of(changes),
                List.of(),
                List.of(),
                null,
                List.of(),
                new Ledger.Spent(0, 0));
    }
}

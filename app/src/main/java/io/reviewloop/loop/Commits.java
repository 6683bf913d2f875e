package io.reviewloop.loop;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Patch;
import io.reviewloop.model.TreeId;
import io.reviewloop.text.CommitMessage;
import io.reviewloop.text.CommitStyle;
import io.reviewloop.text.Habit;
import io.reviewloop.workspace.Committer;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Subjects;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Words and makes our commits. A message is stored plain, and meets the repository's rules only when its commit is
 * made. So once a rule has refused a push, new settings apply to the change that is waiting.
 */
@Component
record Commits(Committer committer, CommitStyle style) {
    String messageFor(Context context, UUID key, Map<Finding, FixResult> fixes) {
        return CommitMessage.of(context.snapshot().round(), key, fixes);
    }

    /**
     * For a commit other than a round's fixes. Both the summary and the items may hold outside text.
     *
     * @param summary starts with a verb, and with "Revert" for a revert
     */
    String messageFor(Context context, UUID key, String summary, List<String> items) {
        return CommitMessage.of(context.snapshot().round(), key, summary, items);
    }

    /** A commit on no branch, made from the patch alone, so that any node can make it. */
    CommitId make(Context context, CommitId parent, Patch patch, String message) {
        Mirror mirror = context.base().mirror();
        CommitId base = context.base().commit();
        TreeId tree = committer.tree(mirror, parent, patch);
        var subjects = new Subjects(mirror, CommitMessage.CHANGE_TRAILER);
        var occasion = new CommitStyle.Occasion(
                context.pullRequest().ref().number(),
                context.snapshot().round(),
                mirror.stats(parent, tree),
                new Habit(subjects.upTo(base), subjects.between(base, parent), context.pullRequest()));
        return committer.commit(mirror, parent, tree, style.apply(message, occasion));
    }
}

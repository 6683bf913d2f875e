package io.reviewloop.loop.steps;

import io.reviewloop.loop.commit.CommitConventions;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.loop.commit.CommitStyle;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.git.CommitSubjectReader;
import io.reviewloop.workspace.git.Committer;
import io.reviewloop.workspace.git.GitMirror;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Writes the messages of our commits, and creates the commits. A message is stored in plain form and styled only when
 * its commit is created, so that after a rejected push, new settings apply to the waiting change.
 */
@Component
record CommitFactory(Committer committer, CommitStyle style) {
    String messageFor(StepContext context, UUID key, Map<Finding, FindingFixResult> fixes) {
        return CommitMessage.of(
                context.snapshot().reviewer(), context.snapshot().round(), key, fixes);
    }

    /** Creates a commit that is on no branch. It is built from the patch alone, so any node can create it. */
    CommitId createCommit(StepContext context, CommitId parent, Patch patch, String message) {
        GitMirror mirror = context.mirror();
        CommitId base = context.base().commit();
        TreeId tree = committer.tree(mirror, parent, patch);
        var subjects = new CommitSubjectReader(mirror, CommitMessage.CHANGE_TRAILER);
        var commitDetails = new CommitStyle.CommitDetails(
                context.pullRequest().ref().number(),
                context.snapshot().round(),
                mirror.stats(parent, tree),
                new CommitConventions(subjects.upTo(base), subjects.between(base, parent), context.pullRequest()));
        return committer.commit(mirror, parent, tree, style.apply(message, commitDetails));
    }
}

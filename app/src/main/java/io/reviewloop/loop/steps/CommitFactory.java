package io.reviewloop.loop.steps;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.commit.CommitConventions;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.loop.commit.CommitStyle;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.Reviewers;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.git.CommitSubjectReader;
import io.reviewloop.workspace.git.Committer;
import io.reviewloop.workspace.git.GitMirror;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Writes the messages of our commits, and creates the commits. A message is stored in plain form and styled only when
 * its commit is created, so that after a rejected push, new settings apply to the waiting change.
 */
@Component
record CommitFactory(Committer committer, CommitStyle style) {
    /** Credits each reviewer that raised one of the {@code answered} findings. */
    String messageFor(StepContext context, UUID key, Map<Finding, FindingFixResult> fixes, Set<Finding> answered) {
        List<Reviewer> credited = answered.stream()
                .filter(context.stored()::isFromReviewer)
                .flatMap(finding -> Reviewers.named(finding.remark().author()).stream())
                .distinct()
                .toList();
        return CommitMessage.of(credited, context.round(), key, fixes);
    }

    /** A commit, and its message as git has it. */
    record Created(CommitId id, String message) {}

    /** Creates a commit that is on no branch. It is built from the patch alone, so any node can create it. */
    Created createCommit(StepContext context, CommitId parent, Patch patch, String message) {
        GitMirror mirror = context.mirror();
        TreeId tree = committer.tree(mirror, parent, patch);
        String styled = styled(context, parent, mirror.stats(parent, tree), message);
        return new Created(committer.commit(mirror, parent, tree, styled), committer.finalMessage(mirror, styled));
    }

    /** Returns the message that the change's commit would have if it were created now. */
    String previewMessage(StepContext context, Change change) {
        context.branch().requireCommit(change.baseOid());
        return committer.finalMessage(
                context.mirror(), styled(context, change.baseOid(), change.files(), change.message()));
    }

    private String styled(StepContext context, CommitId parent, List<FileStat> files, String message) {
        CommitId base = context.base().commit();
        var subjects = new CommitSubjectReader(context.mirror(), CommitMessage.CHANGE_TRAILER);
        var commitDetails = new CommitStyle.CommitDetails(
                context.pullRequest().ref().number(),
                context.round(),
                files,
                new CommitConventions(subjects.upTo(base), subjects.between(base, parent), context.pullRequest()));
        return style.apply(message, commitDetails);
    }
}

package io.reviewloop.loop.steps;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.repository.BaseBranchLoader;
import io.reviewloop.loop.rules.OverviewEntryMatcher;
import io.reviewloop.loop.rules.QuoteChecker;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.DiffExcerpt;
import io.reviewloop.workspace.build.ChangeVerifier;
import io.reviewloop.workspace.build.Verification;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitRemote;
import io.reviewloop.workspace.git.RemoteBranch;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.testsource.TestChanges;
import java.util.List;
import java.util.stream.Collectors;

/** The data from which a step was decided, and with which it is executed. */
public record StepContext(Snapshot snapshot, StoredLoop stored, BaseBranchLoader.BaseBranch base) {
    Loop loop() {
        return stored.loop();
    }

    CommitId head() {
        return snapshot.head();
    }

    int round() {
        return stored.roundAt(snapshot);
    }

    GitMirror mirror() {
        return base.mirror();
    }

    Worktree checkOutHead() {
        return mirror().checkOut(head());
    }

    PullRequest pullRequest() {
        return snapshot.pullRequest();
    }

    public RemoteBranch branch() {
        PullRequest.Head head = pullRequest().head();
        if (head.repository() == null) {
            throw new HandOffException(new Cause.ForkDeleted());
        }
        GitRemote upstream = mirror().remote();
        return new RemoteBranch(head.fork() ? upstream.fork(head.repository()) : upstream, head.branch());
    }

    RepositorySettings rules() {
        return base.rules();
    }

    /** Drafts the change from a commit to a tree that made no command fail. */
    Change.Draft draft(CommitId commit, ChangeVerifier.Outcome.Acceptable passed) {
        TreeIsh tree = passed.tree();
        Verification verification = new TestChanges(mirror(), commit, tree)
                .findWeakened()
                .map(passed.verification()::with)
                .orElse(passed.verification());
        return new Change.Draft(
                commit, mirror().diff(commit, tree), mirror().stats(commit, tree), verification, passed.log());
    }

    Worker.Assignment assignment(Finding finding) {
        return new Worker.Assignment(
                finding,
                snapshot.threadOf(finding).map(ReviewThread::anchor).orElse(null),
                overviewOf(finding),
                List.of());
    }

    /** The pull request's diff for a prompt. If it is too long, the files of these findings come first. */
    String diffFor(List<Finding> findings) {
        return DiffExcerpt.of(
                mirror().readableDiffSinceMergeBase(base.commit(), head()),
                findings.stream().map(finding -> finding.remark().path()).collect(Collectors.toSet()));
    }

    /** Reads from the mirror, because a worker could write its quote into a worktree. */
    QuoteChecker quoteChecker() {
        return QuoteChecker.forHeadOf(pullRequest(), (path, maxBytes) -> mirror().textAt(head(), path, maxBytes));
    }

    String overviewOf(Finding finding) {
        return snapshot.threadOf(finding)
                .map(thread -> OverviewEntryMatcher.textFor(thread, snapshot))
                .orElse("");
    }
}

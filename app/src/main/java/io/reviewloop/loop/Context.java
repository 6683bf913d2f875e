package io.reviewloop.loop;

import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.rules.OverviewEntries;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Branch;
import io.reviewloop.workspace.ChangeVerifier;
import io.reviewloop.workspace.Remote;
import java.util.List;

/** What a step was decided from, and so what it is carried out with. */
record Context(Snapshot snapshot, Ledger ledger, Repositories.Base base) {
    Loop loop() {
        return ledger.loop();
    }

    PullRequest pullRequest() {
        return snapshot.pullRequest();
    }

    /** The pull request's own branch. */
    Branch branch() {
        PullRequest.Head head = pullRequest().head();
        if (head.repository() == null) {
            throw Problem.invalid(
                    "The fork that this pull request comes from was deleted, or the token cannot see it. Open the pull request again from a branch that it can read.");
        }
        Remote upstream = base.mirror().remote();
        return new Branch(head.fork() ? upstream.fork(head.repository()) : upstream, head.branch());
    }

    RepositoryRules rules() {
        return base.rules();
    }

    /** The change from a commit to a tree that made no command fail. */
    Change.Draft draft(CommitId commit, ChangeVerifier.Outcome.Acceptable passed) {
        TreeIsh tree = passed.tree();
        return new Change.Draft(
                commit,
                base.mirror().diff(commit, tree),
                base.mirror().stats(commit, tree),
                passed.verification(),
                passed.log());
    }

    Worker.Assignment assignment(Finding finding) {
        return new Worker.Assignment(
                finding,
                snapshot.threadOf(finding).map(ReviewThread::anchor).orElse(null),
                overviewOf(finding),
                List.of());
    }

    String overviewOf(Finding finding) {
        return snapshot.threadOf(finding)
                .map(thread -> OverviewEntries.textFor(thread, snapshot))
                .orElse("");
    }
}

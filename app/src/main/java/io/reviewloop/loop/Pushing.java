package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.text.CommitMessage;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Remote.Push;
import io.reviewloop.workspace.Verifier;
import io.reviewloop.workspace.Verifier.Verification;
import io.reviewloop.workspace.Worktree;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Gets a prepared change onto the head branch, once. */
@Component
record Pushing(Commits commits, Writes writes, Verifier verifier, WorkSlots slots, Store store, Clock clock) {
    void push(Context context, Change change) {
        String tip = context.branch().fetch();
        if (foundOnBranch(context, change, tip)) {
            return;
        }
        if (tip.equals(change.baseOid())) {
            commitAndPush(context, change);
        } else {
            moveTo(tip, context, change);
        }
    }

    void reapply(Context context, Change change) {
        String tip = context.branch().fetch();
        if (foundOnBranch(context, change, tip)) {
            return;
        }
        if (tip.equals(change.baseOid())) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE, "GitHub does not show the branch's latest commit yet.");
        }
        moveTo(tip, context, change);
    }

    private void moveTo(String tip, Context context, Change change) {
        slots.run(context.loop().id(), () -> verifyAgain(context, change, tip));
    }

    void withdraw(Context context, Change change) {
        if (!foundOnBranch(context, change, context.branch().fetch())) {
            store.fenced(context.loop(), () -> store.changes().discard(context.loop(), change));
        }
    }

    /** Whether the commits that answers to these findings would cite are on the branch. If not, the ledger is put right. */
    boolean confirmFixes(Context context, List<Finding> findings) {
        List<Change> cited = context.ledger().changes(Change.State.PUSHED).stream()
                .filter(change -> findings.stream().anyMatch(finding -> finding.isIn(change)))
                .toList();
        if (cited.isEmpty()) {
            return true;
        }
        String tip = context.branch().fetch();
        for (Change change : cited) {
            Optional<String> commit = find(context, change, tip);
            if (commit.isEmpty()) {
                escalateDropped(
                        context,
                        findings.stream()
                                .filter(finding -> finding.isIn(change))
                                .toList());
                return false;
            }
            if (!commit.get().equals(change.commit())) {
                markPushed(context, change, commit.get());
                return false;
            }
        }
        return true;
    }

    private void escalateDropped(Context context, List<Finding> findings) {
        Decision dropped = Rail.FIX_DROPPED.escalate(
                "A fix for this was pushed, and a force-push has dropped it. It is not made again unasked.");
        store.fenced(
                context.loop(),
                () -> findings.forEach(finding -> {
                    store.findings().clearFix(finding.id());
                    store.findings().decide(finding.id(), dropped);
                }));
    }

    /** An earlier pass may have pushed it and never heard back. */
    private boolean foundOnBranch(Context context, Change change, String tip) {
        Optional<String> commit = find(context, change, tip);
        commit.ifPresent(found -> markPushed(context, change, found));
        return commit.isPresent();
    }

    private static Optional<String> find(Context context, Change change, String tip) {
        return context.base().mirror().findCommit(context.base().commit(), tip, CommitMessage.trailer(change.key()));
    }

    private void markPushed(Context context, Change change, String commit) {
        store.fenced(context.loop(), () -> store.changes().markPushed(context.loop(), change, commit, clock.instant()));
    }

    private void commitAndPush(Context context, Change change) {
        Loop loop = context.loop();

        String branch = context.pullRequest().headBranch();
        String commit = commits.make(context, change.baseOid(), store.changes().patchOf(change), change.message());
        // If it is overtaken, the next step finds the new tip.
        writes.perform(
                loop, Intent.Kind.PUSH, commit, () -> context.branch().push(commit, change.baseOid()), outcome -> {
                    if (outcome instanceof Push.Landed) {
                        store.changes().markPushed(loop, change, commit, clock.instant());
                        store.loops().setPassingHead(loop.id(), commit);
                    } else if (outcome instanceof Push.Refused refused) {
                        store.loops()
                                .setObstacle(
                                        loop.id(),
                                        "GitHub refused the push to %s: %s Lift the rule and resume, or apply the verified fixes yourself: GET /api/v1/loops/%d/patch has them."
                                                .formatted(branch, Prose.sentence(refused.why()), loop.id()));
                    }
                });
    }

    /** If the patch no longer fits or no longer passes, it is discarded, and the fixes are made again on the new head. */
    private void verifyAgain(Context context, Change change, String tip) {
        Optional<Change.Draft> draft;
        try (Worktree worktree = context.base().mirror().checkOut(tip)) {
            draft = worktree.apply(tip, store.changes().patchOf(change))
                    .map(tree -> verifier.verify(worktree, tip, tree, context.pullRequest(), context.rules())
                                    instanceof Verification.Passed passed
                            ? context.draft(tip, passed)
                            : null)
                    .filter(moved -> touchesSameFiles(moved, change));
        }
        store.fenced(
                context.loop(),
                () -> draft.ifPresentOrElse(
                        moved -> store.changes().replace(context.loop(), change, moved),
                        () -> store.changes().discard(context.loop(), change)));
    }

    /** Otherwise the author has made one of the fixes meanwhile, and our reply would claim it. */
    private static boolean touchesSameFiles(Change.Draft moved, Change change) {
        return moved.files().stream()
                .map(FileStat::path)
                .toList()
                .equals(change.files().stream().map(FileStat::path).toList());
    }
}

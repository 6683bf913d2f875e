package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.text.CommitMessage;
import io.reviewloop.workspace.ChangeVerifier;
import io.reviewloop.workspace.GitException;
import io.reviewloop.workspace.Remote.Push;
import io.reviewloop.workspace.Worktree;
import java.time.Clock;
import java.util.Optional;
import java.util.regex.Pattern;
import org.springframework.stereotype.Component;

/** Gets a prepared change onto the head branch, once. */
@Component
record Pushing(Commits commits, Writes writes, Verifiers verifiers, WorkSlots slots, Store store, Clock clock) {
    /** A sign-off is a line in the message, and no signature. */
    private static final Pattern NEEDS_SIGNATURE =
            Pattern.compile("(?i)(?:verified|valid) signature|must be signed(?![ -]off)|(?:un)?signed commit");

    void push(Context context, Change change, Checks.Baseline baseline) {
        CommitId tip = context.branch().fetch();
        if (foundOnBranch(context, change, tip) || discardIfReplaced(context, change)) {
            return;
        }
        if (tip.equals(change.baseOid())) {
            // Ahead of the push, whose answer may be lost.
            store.fenced(context.loop(), () -> store.changes().setBaseline(change, baseline));
            commitAndPush(context, change);
        } else {
            moveTo(tip, context, change);
        }
    }

    void reapply(Context context, Change change) {
        CommitId tip = context.branch().fetch();
        if (foundOnBranch(context, change, tip) || discardIfReplaced(context, change)) {
            return;
        }
        if (tip.equals(change.baseOid())) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE, "GitHub does not show the branch's latest commit yet.");
        }
        moveTo(tip, context, change);
    }

    private void moveTo(CommitId tip, Context context, Change change) {
        slots.run(context.loop(), () -> verifyAgain(context, change, tip));
    }

    void withdraw(Context context, Change change) {
        if (!foundOnBranch(context, change, context.branch().fetch())) {
            store.fenced(context.loop(), () -> store.changes().discard(context.loop(), change));
        }
    }

    /** An earlier pass may have pushed it and never heard back. */
    private boolean foundOnBranch(Context context, Change change, CommitId tip) {
        Optional<CommitId> commit =
                context.base().mirror().findCommit(context.base().commit(), tip, CommitMessage.trailer(change.key()));
        store.fenced(context.loop(), () -> {
            commit.ifPresent(found -> markPushed(context, change, found));
            store.intents().settlePushes(context.loop().id());
        });
        return commit.isPresent();
    }

    /** A change from a backup is not on the branch, and a reply cites another commit for its findings. */
    private boolean discardIfReplaced(Context context, Change change) {
        boolean replaced = !context.ledger()
                .findings(finding -> finding.isIn(change) && finding.answer() != null && finding.commit() != null)
                .isEmpty();
        if (replaced) {
            store.fenced(context.loop(), () -> store.changes().discard(context.loop(), change));
        }
        return replaced;
    }

    private void markPushed(Context context, Change change, CommitId commit) {
        Loop loop = context.loop();
        store.changes().markPushed(loop, change, commit, clock.instant());
        boolean firstFix = context.ledger().standingFixes().isEmpty()
                && context.ledger().fixedByUnknownCommits().isEmpty();
        if (firstFix || change.baseOid().equals(loop.inspectedHead())) {
            store.loops().setInspectedHead(loop.id(), commit);
        }
        change.reverts().forEach(id -> store.changes().setFate(id, Change.Fate.REVERTED));
        Decision reverted = Rail.FIX_REVERTED.escalate(
                "ReviewLoop has reverted its fix for this in %s, on the word of a recap or a person. It is not made again unasked."
                        .formatted(commit));
        context.ledger()
                .findings(finding -> finding.fix() != null
                        && change.reverts().contains(finding.fix().changeId()))
                .forEach(finding -> store.findings().markUndone(finding, reverted));
    }

    private void commitAndPush(Context context, Change change) {
        Loop loop = context.loop();

        String branch = context.pullRequest().headBranch();
        CommitId commit =
                commits.make(context, change.baseOid(), store.changes().patchOf(change), change.message());
        // If it is overtaken, the next step finds the new tip.
        writes.perform(
                loop,
                Intent.Kind.PUSH,
                commit.value(),
                () -> context.branch().push(commit, change.baseOid()),
                outcome -> {
                    if (outcome instanceof Push.Landed) {
                        markPushed(context, change, commit);
                    } else if (outcome instanceof Push.Refused refused) {
                        store.loops()
                                .setObstacle(
                                        loop.id(),
                                        "GitHub refused the push to %s: %s %s, or apply the verified fixes yourself: GET /api/v1/loops/%d/patch has them."
                                                .formatted(
                                                        branch,
                                                        Prose.sentence(refused.why()),
                                                        remedyFor(refused),
                                                        loop.id()),
                                        null);
                    }
                });
    }

    static String remedyFor(Push.Refused refused) {
        return NEEDS_SIGNATURE.matcher(refused.why()).find()
                ? "Set reviewloop.commit.signing.ssh-key or reviewloop.commit.signing.openpgp-key to a signing key of the account that authors ReviewLoop's commits, restart the service and resume"
                : "Lift the rule and resume";
    }

    /** If the patch no longer fits or no longer passes, it is discarded, and the fixes are made again on the new head. */
    private void verifyAgain(Context context, Change change, CommitId tip) {
        Optional<Change.Draft> draft;
        try (Worktree worktree = context.base().mirror().checkOut(tip)) {
            draft = worktree.apply(tip, store.changes().patchOf(change))
                    .map(tree -> verifiers.forChangesTo(tip, context).verify(tree)
                                    instanceof ChangeVerifier.Outcome.Acceptable passed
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

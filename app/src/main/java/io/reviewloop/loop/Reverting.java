package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import io.reviewloop.model.TreeId;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.workspace.ChangeVerifier.Outcome;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Takes our own changes back in one verified change, and stores it for the push. */
@Component
record Reverting(Verifiers verifiers, Commits commits, Store store) {
    void prepare(Context context, List<Change> changes) {
        CommitId head = context.snapshot().head();
        context.branch().require(head);
        try (Worktree worktree = context.base().mirror().checkOut(head)) {
            TreeIsh tree = head;
            for (int index = changes.size() - 1; index >= 0; index--) {
                Change change = changes.get(index);
                Optional<TreeId> reverted = worktree.apply(tree, reverse(context, change, worktree));
                if (reverted.isEmpty()) {
                    giveUp(
                            context,
                            "Reverting %s, of round %d, conflicts with later commits."
                                    .formatted(requireNonNull(change.commit()).abbreviated(), change.round()),
                            null);
                    return;
                }
                tree = reverted.get();
            }
            if (context.base().mirror().stats(head, tree).isEmpty()) {
                giveUp(context, "There is nothing to revert: the branch no longer has those changes.", null);
                return;
            }
            Outcome verification = verifiers.forChangesTo(head, context).verify(tree);
            if (verification instanceof Outcome.Failed failure) {
                giveUp(
                        context,
                        "With our commits reverted, `%s` fails.".formatted(Prose.clip(failure.command(), 200)),
                        failure.log());
            } else if (verification instanceof Outcome.Stopped stopped) {
                giveUp(
                        context,
                        "The revert does not pass the diff check. "
                                + stopped.why().rationale(),
                        null);
            } else {
                keep(context, changes, context.draft(head, (Outcome.Acceptable) verification));
            }
        }
    }

    /** From the stored patch, since after a squash the commit would hold the author's work too. */
    private Patch reverse(Context context, Change change, Worktree worktree) {
        context.branch().require(change.baseOid());
        return context.base()
                .mirror()
                .diff(
                        worktree.apply(change.baseOid(), store.changes().patchOf(change))
                                .orElseThrow(),
                        change.baseOid());
    }

    private void giveUp(Context context, String cause, @Nullable String log) {
        store.fenced(
                context.loop(),
                () -> store.loops()
                        .setObstacle(
                                context.loop().id(),
                                cause + " Nothing was pushed. Revert by hand, or resume to go on without reverting.",
                                log));
    }

    private void keep(Context context, List<Change> changes, Change.Draft draft) {
        UUID key = UUID.randomUUID();
        String message = commits.messageFor(
                context,
                key,
                "Revert review round "
                        + Prose.list(
                                changes.stream().map(Change::round).distinct().toList()),
                changes.stream()
                        .map(change -> "This reverts commit %s.".formatted(change.commit()))
                        .toList());
        store.fenced(
                context.loop(),
                () -> store.changes()
                        .prepare(
                                context.loop(),
                                key,
                                context.snapshot().round(),
                                message,
                                draft,
                                changes.stream().map(Change::id).toList(),
                                Change.Reach.UNKNOWN));
    }
}

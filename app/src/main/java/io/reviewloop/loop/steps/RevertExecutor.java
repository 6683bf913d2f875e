package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.build.ChangeVerifier.Outcome;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Reverts our own changes in one verified change, and stores it for the push. */
@Component
record RevertExecutor(ChangeVerifierFactory verifiers, LoopDatabase database) {
    void prepare(StepContext context, List<Change> changes) {
        CommitId head = context.head();
        context.branch().requireCommit(head);

        TreeIsh tree = head;
        for (int index = changes.size() - 1; index >= 0; index--) {
            Change change = changes.get(index);
            Optional<TreeId> reverted = context.mirror().apply(tree, reversePatch(context, change));
            if (reverted.isEmpty()) {
                giveUp(context, new Cause.RevertConflicts(requireNonNull(change.commit()), change.round()));
                return;
            }
            tree = reverted.get();
        }
        if (context.mirror().stats(head, tree).isEmpty()) {
            giveUp(context, new Cause.NothingToRevert());
            return;
        }
        Outcome verification = verifiers.forChangesTo(head, context).verify(tree);
        if (verification instanceof Outcome.Failed failure) {
            giveUp(context, new Cause.RevertFailsBuild(TextFormat.truncate(failure.command(), 200), failure.log()));
        } else if (verification instanceof Outcome.Stopped stopped) {
            giveUp(context, new Cause.RevertFailsDiffCheck(stopped.why().rationale()));
        } else {
            storeChange(context, changes, context.draft(head, (Outcome.Acceptable) verification));
        }
    }

    /** Reverses the stored patch, because after a squash the commit also holds the author's work. */
    private Patch reversePatch(StepContext context, Change change) {
        context.branch().requireCommit(change.baseOid());
        return context.mirror()
                .diff(
                        context.mirror()
                                .apply(change.baseOid(), database.changes().getPatch(change))
                                .orElseThrow(),
                        change.baseOid());
    }

    private void giveUp(StepContext context, Cause.HandOff cause) {
        database.record(context.loop(), new RunEvent.PushBlocked(cause));
    }

    private void storeChange(StepContext context, List<Change> changes, Change.Draft draft) {
        UUID key = UUID.randomUUID();
        String message = CommitMessage.of(
                List.of(),
                context.round(),
                key,
                "Revert review round "
                        + TextFormat.list(
                                changes.stream().map(Change::round).distinct().toList()),
                changes.stream()
                        .map(change -> "This reverts commit %s.".formatted(change.commit()))
                        .toList());
        List<Long> reverts = changes.stream().map(Change::id).toList();
        database.record(
                context.loop(),
                new ChangeEvent.Prepared(
                        key, context.round(), message, draft, reverts, Change.ScopeExcess.UNKNOWN, false, Map.of()));
    }
}

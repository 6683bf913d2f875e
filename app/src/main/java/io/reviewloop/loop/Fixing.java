package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.ledger.FixerResults;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Problem;
import io.reviewloop.rules.Undoing;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns findings into one verified change, and stores it for the push. */
@Component
record Fixing(
        Worker worker,
        WorkerTasks tasks,
        Verifiers verifiers,
        Briefs briefs,
        Commits commits,
        OwnWork ownWork,
        DiffCheck check,
        FixerSlots slots,
        WorkSlots workSlots,
        Guarding guarding,
        FixerResults results,
        Store store) {
    void fix(Context context, List<Finding> findings) {
        Loop loop = context.loop();
        requireFreeToFix(loop);
        var fixers = new Fixers(
                worker,
                tasks,
                briefs.of(context),
                context,
                check,
                new Undoing(ownWork.footprints(context.ledger())),
                slots,
                new FixerPool(loop.id(), () -> stillToFix(loop)),
                new SavedEdits(results, context, worker.name()));
        FixRound.Result result;
        try (Worktree worktree =
                context.base().mirror().checkOut(context.snapshot().head())) {
            result = new FixRound(
                            fixers, verifiers.forChangesTo(context.snapshot().head(), context), worktree, context)
                    .run(findings);
        }
        // The round itself may have earned a quarantine.
        requireFreeToFix(loop);
        NewChange change = result.fixed().isEmpty() ? null : describe(context, result);
        store.fenced(loop, () -> {
            result.unfixed().forEach((finding, decision) -> store.findings().decide(finding.id(), decision));
            result.reworded().forEach((finding, fix) -> keep(finding, null, fix));
            if (change != null) {
                long changeId = prepare(context, change);
                if (result.full()) {
                    store.changes().markFull(changeId);
                }
                result.fixed().forEach((finding, fix) -> keep(finding, changeId, fix));
            }
        });
    }

    /** A person's decision interrupts the pass, but leaves the loop active and its other findings as they were. */
    private Predicate<Finding> stillToFix(Loop claimed) {
        workSlots.checkNotStopping();
        // The lock waits for the commit of whoever interrupted the pass.
        List<Finding> current = store.inTransaction(() -> store.loops()
                .lock(claimed.id())
                .filter(loop -> loop.run() == claimed.run() && loop.status().state() == LoopState.ACTIVE)
                .map(loop -> store.findings().list(loop.id(), 0, Integer.MAX_VALUE))
                .orElse(List.of()));
        return finding ->
                current.stream().anyMatch(now -> now.id() == finding.id() && now.revision() == finding.revision());
    }

    private record NewChange(UUID key, String message, Change.Draft draft, Change.Reach reach) {}

    /** This runs git, so it comes before the transaction that stores the change. */
    private NewChange describe(Context context, FixRound.Result result) {
        UUID key = UUID.randomUUID();
        Change.Draft draft = context.draft(context.snapshot().head(), requireNonNull(result.verified()));
        return new NewChange(
                key,
                commits.messageFor(context, key, result.fixed()),
                draft,
                ownWork.scope(context).reachOf(draft.files()));
    }

    private long prepare(Context context, NewChange change) {
        return store.changes()
                .prepare(
                        context.loop(),
                        change.key(),
                        context.snapshot().round(),
                        change.message(),
                        change.draft(),
                        List.of(),
                        change.reach());
    }

    private void keep(Finding finding, @Nullable Long changeId, FixResult result) {

        store.findings()
                .setFix(
                        finding.id(),
                        new Finding.Fix(
                                changeId,
                                result.status() == FixResult.Status.COMPLETE,
                                result.summary(),
                                null,
                                result.rewording()));
    }

    /** Nothing that a worker made under suspicion may be used once its quarantine is lifted. */
    private void requireFreeToFix(Loop loop) {
        try {
            guarding.requireFreeToFix(worker, loop);
        } catch (Problem quarantined) {
            results.forget(loop.id());
            throw quarantined;
        }
    }
}

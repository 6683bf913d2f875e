package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.guard.AuditedToolCallGuard;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.rules.UndoneFixDetector;
import io.reviewloop.loop.store.FixerResultStore;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.FairLimiter;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.Worktree;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Turns findings into one verified change, and stores it for the push. */
@Component
record FixExecutor(
        Worker worker,
        WorkerTaskRunner tasks,
        ChangeVerifierFactory verifiers,
        WorkerBriefFactory briefs,
        CommitFactory commits,
        OwnCommitReader ownCommitReader,
        DiffCheck diffCheck,
        FairLimiter fixerSlots,
        WorkSlotLimiter workSlots,
        AuditedToolCallGuard auditedToolCallGuard,
        FixerResultStore results,
        LoopDatabase database) {
    void fix(StepContext context, List<Finding> findings) {
        Loop loop = context.loop();
        requireNotQuarantined(loop);
        var editProducer = new EditProducer(
                worker,
                tasks,
                briefs.of(context),
                context,
                diffCheck,
                new UndoneFixDetector(ownCommitReader.findingDiffs(context.stored())),
                fixerSlots,
                new ParallelFixerRunner(loop.id(), () -> stillToFix(loop)),
                new FixerEditCache(results, context, worker.name()));
        VerifiedChangeBuilder.Result result;
        try (Worktree worktree =
                context.base().mirror().checkOut(context.snapshot().head())) {
            result = new VerifiedChangeBuilder(
                            editProducer,
                            verifiers.forChangesTo(context.snapshot().head(), context),
                            worktree,
                            context)
                    .run(findings);
        }
        // The round's own tool calls may have triggered a quarantine.
        requireNotQuarantined(loop);
        NewChange change = result.fixed().isEmpty() ? null : buildChange(context, result);
        database.runFenced(loop, () -> {
            result.unfixed().forEach((finding, decision) -> database.findings().decide(finding.id(), decision));
            result.reworded().forEach((finding, fix) -> storeFix(finding, null, fix));
            if (change != null) {
                long changeId = prepare(context, change);
                if (result.full()) {
                    database.changes().markFull(changeId);
                }
                result.fixed().forEach((finding, fix) -> storeFix(finding, changeId, fix));
            }
        });
    }

    /** A manual decision interrupts the pass, but leaves the loop active and its other findings unchanged. */
    private Predicate<Finding> stillToFix(Loop claimed) {
        workSlots.checkNotStopping();
        // The lock waits until the transaction that interrupted the pass has committed.
        List<Finding> current = database.inTransaction(() -> database.loops()
                .lock(claimed.id())
                .filter(loop -> loop.run() == claimed.run() && loop.status().state() == LoopState.ACTIVE)
                .map(loop -> database.findings().list(loop.id(), 0, Integer.MAX_VALUE))
                .orElse(List.of()));
        return finding ->
                current.stream().anyMatch(now -> now.id() == finding.id() && now.revision() == finding.revision());
    }

    private record NewChange(UUID key, String message, Change.Draft draft, Change.ScopeExcess reach) {}

    /** This runs git, so it is called before the transaction that stores the change. */
    private NewChange buildChange(StepContext context, VerifiedChangeBuilder.Result result) {
        UUID key = UUID.randomUUID();
        Change.Draft draft = context.draft(context.snapshot().head(), requireNonNull(result.verified()));
        return new NewChange(
                key,
                commits.messageFor(context, key, result.fixed()),
                draft,
                ownCommitReader.scope(context).excessOf(draft.files()));
    }

    private long prepare(StepContext context, NewChange change) {
        return database.changes()
                .prepare(
                        context.loop(),
                        change.key(),
                        context.snapshot().round(),
                        change.message(),
                        change.draft(),
                        List.of(),
                        change.reach());
    }

    private void storeFix(Finding finding, @Nullable Long changeId, FindingFixResult result) {

        database.findings()
                .setFix(
                        finding.id(),
                        new Finding.Fix(
                                changeId,
                                result.status() == FindingFixResult.Status.COMPLETE,
                                result.summary(),
                                null,
                                result.rewording()));
    }

    /** Also deletes the saved edits, so that nothing a quarantined worker made is used after the quarantine ends. */
    private void requireNotQuarantined(Loop loop) {
        try {
            auditedToolCallGuard.requireNotQuarantined(worker.name(), loop.ref().repository());
        } catch (Problem quarantined) {
            results.deleteByLoop(loop.id());
            throw quarantined;
        }
    }
}

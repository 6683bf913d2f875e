package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.guard.AuditedToolCallGuard;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.rules.SamePointRules;
import io.reviewloop.loop.rules.UndoneFixDetector;
import io.reviewloop.loop.store.FixerResultStore;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.FairLimiter;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.build.BuildLogStore;
import io.reviewloop.workspace.build.ChangeVerifier;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Turns findings into one verified change, and stores it for the push. */
@Component
record FixExecutor(
        Worker worker,
        WorkerTaskRunner tasks,
        ChangeVerifierFactory verifiers,

        CommitFactory commits,
        OwnCommitReader ownCommitReader,
        DiffCheck diffCheck,
        FairLimiter fixerSlots,
        WorkSlotLimiter workSlots,
        AuditedToolCallGuard guard,
        FixerResultStore results,
        BuildLogStore builds,
        LoopDatabase database) {
    Optional<PendingTask> fix(StepContext context, Worker.TaskContext taskContext, List<Finding> findings) {
        Loop loop = context.loop();
        requireNotQuarantined(loop);
        ChangeVerifier verifier = verifiers.forChangesTo(context.snapshot().head(), context);
        var editProducer = new FixerRunner(
                worker,
                tasks,
                taskContext,
                context,
                diffCheck,
                new UndoneFixDetector(ownCommitReader.findingDiffs(context.stored())),
                fixerSlots,
                new ParallelFixerRunner(loop.id(), () -> stillToFix(loop)),
                new FixerEditCache(results, context, worker.name()),
                verifier);
        Map<Finding, List<Finding>> samePoint = SamePointRules.group(findings);
        VerifiedChangeBuilder.Result result = new VerifiedChangeBuilder(
                        editProducer, verifier, new DefectReproducer(context, verifier, builds), context)
                .run(List.copyOf(samePoint.keySet()));
        if (editProducer.pending().isPresent()) {
            return editProducer.pending();
        }
        // The round's own tool calls may have triggered a quarantine.
        requireNotQuarantined(loop);
        List<LoopEvent> events = new ArrayList<>();
        result.unfixed().forEach((finding, decision) -> {
            events.add(new FindingEvent.Decided(finding.id(), decision));
            samePoint
                    .getOrDefault(finding, List.of())
                    .forEach(other -> events.add(
                            new FindingEvent.Decided(other.id(), SamePointRules.withoutFix(other, decision))));
        });
        SamePointRules.share(result.reworded(), samePoint)
                .forEach((finding, fix) -> events.add(new FindingEvent.Fixed(finding.id(), null, fix)));
        if (!result.fixed().isEmpty()) {
            events.add(prepareChange(context, result, SamePointRules.share(result.fixed(), samePoint)));
        }
        database.record(loop, events);
        return Optional.empty();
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

    private LoopEvent prepareChange(
            StepContext context, VerifiedChangeBuilder.Result result, Map<Finding, FindingFixResult> fixes) {
        UUID key = UUID.randomUUID();
        Change.Draft draft = context.draft(context.snapshot().head(), requireNonNull(result.verified()));
        return new ChangeEvent.Prepared(
                key,
                context.round(),
                commits.messageFor(context, key, result.fixed(), fixes.keySet()),
                draft,
                List.of(),
                ownCommitReader.scope(context).excessOf(draft.files()),
                result.full(),
                fixes.entrySet().stream()
                        .collect(Collectors.toMap(fix -> fix.getKey().id(), Map.Entry::getValue)));
    }

    /** Also deletes the saved edits, so that nothing a quarantined worker made is used after the quarantine ends. */
    private void requireNotQuarantined(Loop loop) {
        try {
            worker.names()
                    .forEach(
                            name -> guard.requireNotQuarantined(name, loop.ref().repository()));
        } catch (Problem quarantined) {
            results.deleteByLoop(loop.id());
            throw quarantined;
        }
    }
}

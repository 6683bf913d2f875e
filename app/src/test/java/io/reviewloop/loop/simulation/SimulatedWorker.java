package io.reviewloop.loop.simulation;

import io.reviewloop.loop.rules.WorkerRetryRules;
import io.reviewloop.loop.steps.FailedPasses;
import io.reviewloop.worker.WorkerFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A worker that has outages and gives unusable answers. Its tasks are retried as the real service retries them. */
final class SimulatedWorker {
    private final SimulatedGitHub simulatedGitHub;
    private final SeededRandom seededRandom;
    private final boolean unreliable;
    private Instant downUntil = Instant.MIN;

    SimulatedWorker(SimulatedGitHub simulatedGitHub, SeededRandom seededRandom) {
        this.simulatedGitHub = simulatedGitHub;
        this.seededRandom = seededRandom;
        this.unreliable = seededRandom.percent(25);
    }

    /** Returns if the task gets an answer, and otherwise throws to end the pass. */
    void run(
            String task,
            SimulatedFault ifUnavailable,
            InMemoryLoopStore inMemoryLoopStore,
            InvariantChecker invariantChecker) {
        List<WorkerFailure> failures = inMemoryLoopStore.workerFailures.computeIfAbsent(
                inMemoryLoopStore.run + " " + task, key -> new ArrayList<>());
        new WorkerRetryRules(failures).paidTriesUsedUp("The worker").ifPresent(reason -> {
            simulatedGitHub.faultsMet.add(SimulatedFault.ANSWER_UNUSABLE_TWICE);
            throw FailedPasses.outOfTries(reason);
        });
        if (unreliable && !simulatedGitHub.now.isBefore(downUntil) && seededRandom.percent(25)) {
            downUntil = simulatedGitHub.now.plusSeconds(seededRandom.oneOf(List.of(10, 10, 300, 7200)));
        }
        if (simulatedGitHub.now.isBefore(downUntil)) {
            simulatedGitHub.faultsMet.add(ifUnavailable);
            invariantChecker.recordWorkerOutage();
            failures.add(new WorkerFailure(WorkerFailure.Kind.OUTAGE, "It answered 429.", ""));
            new WorkerRetryRules(failures).unavailableTriesUsedUp().ifPresent(reason -> {
                simulatedGitHub.faultsMet.add(SimulatedFault.WORKER_UNAVAILABLE_TOO_LONG);
                throw FailedPasses.outOfTries(reason);
            });
            throw FailedPasses.workerUnavailable();
        }
        InvariantChecker.failIf(
                failures.stream().filter(failure -> !failure.isUnavailable()).count() > 1, "a third paid try");
        if (unreliable && seededRandom.percent(15)) {
            simulatedGitHub.faultsMet.add(SimulatedFault.ANSWER_UNUSABLE);
            failures.add(new WorkerFailure(WorkerFailure.Kind.UNUSABLE, "It timed out.", ""));
            run(task, ifUnavailable, inMemoryLoopStore, invariantChecker);
        } else if (invariantChecker.recordWorkerAnswer()) {
            simulatedGitHub.faultsMet.add(SimulatedFault.WORKER_BACK);
        }
    }
}

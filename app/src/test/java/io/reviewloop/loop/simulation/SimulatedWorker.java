package io.reviewloop.loop.simulation;

import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.rules.WorkerRetryRules;
import io.reviewloop.loop.steps.WorkerTaskRunner;
import io.reviewloop.worker.WorkerFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A worker that has outages and gives unusable answers. Its tasks are retried as the real service retries them. */
final class SimulatedWorker {
    private final SimulatedGitHub github;
    private final SeededRandom random;
    private final boolean unreliable;
    private Instant downUntil = Instant.MIN;

    SimulatedWorker(SimulatedGitHub github, SeededRandom random) {
        this.github = github;
        this.random = random;
        this.unreliable = random.percent(25);
    }

    /** Returns if the task gets an answer, and otherwise throws to end the pass. */
    void run(String task, SimulatedFault ifUnavailable, InMemoryLoopStore store, InvariantChecker invariants) {
        List<WorkerFailure> failures =
                store.workerFailures.computeIfAbsent(store.loop().run() + " " + task, key -> new ArrayList<>());
        new WorkerRetryRules(failures).paidTriesUsedUp("The worker").ifPresent(reason -> {
            github.faultsMet.add(SimulatedFault.ANSWER_UNUSABLE_TWICE);
            throw new HandOffException(reason);
        });
        if (unreliable && !github.now.isBefore(downUntil) && random.percent(25)) {
            downUntil = github.now.plusSeconds(random.oneOf(List.of(10, 10, 300, 7200)));
        }
        if (github.now.isBefore(downUntil)) {
            github.faultsMet.add(ifUnavailable);
            invariants.recordWorkerOutage();
            failures.add(new WorkerFailure(WorkerFailure.Kind.OUTAGE, "It answered 429.", ""));
            new WorkerRetryRules(failures).unavailableTriesUsedUp().ifPresent(reason -> {
                github.faultsMet.add(SimulatedFault.WORKER_UNAVAILABLE_TOO_LONG);
                throw new HandOffException(reason);
            });
            throw new WorkerTaskRunner.WorkerUnavailableException(failures.get(failures.size() - 1));
        }
        InvariantChecker.failIf(
                failures.stream().filter(failure -> !failure.isUnavailable()).count() > 1, "a third paid try");
        if (unreliable && random.percent(15)) {
            github.faultsMet.add(SimulatedFault.ANSWER_UNUSABLE);
            failures.add(new WorkerFailure(WorkerFailure.Kind.UNUSABLE, "It timed out.", ""));
            run(task, ifUnavailable, store, invariants);
        } else if (invariants.recordWorkerAnswer()) {
            github.faultsMet.add(SimulatedFault.WORKER_BACK);
        }
    }
}

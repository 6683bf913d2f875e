package io.reviewloop.loop.simulation;

import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.rules.SpendRules;
import io.reviewloop.loop.rules.WorkerRetryRules;
import io.reviewloop.loop.steps.WorkerTaskRunner;
import io.reviewloop.worker.WorkerFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** A worker that has outages and gives unusable answers. Its tasks are retried as the real service retries them. */
final class SimulatedWorker {
    static final long TOKENS_PER_RUN = 1000;

    static final class CapReachedException extends RuntimeException {
        final transient Step.EndOfPass step;

        CapReachedException(Step.EndOfPass step) {
            this.step = step;
        }
    }

    private final LoopPolicy.SpendCaps caps;
    private final double dollarsPerRun;
    private final long unpricedTokensPerRun;
    private final SimulatedGitHub github;
    private final SeededRandom random;
    private final boolean unreliable;
    private Instant downUntil = Instant.MIN;

    SimulatedWorker(SimulatedGitHub github, SeededRandom random, LoopPolicy.SpendCaps caps) {
        this.github = github;
        this.random = random;
        this.unreliable = random.percent(25);
        this.caps = caps;
        this.dollarsPerRun = random.percent(25) ? 0.75 : 0;
        this.unpricedTokensPerRun = dollarsPerRun == 0 && random.percent(10) ? TOKENS_PER_RUN : 0;
    }

    /** Returns if the task gets an answer, and otherwise throws to end the pass. */
    void run(String task, SimulatedFault ifUnavailable, InMemoryLoopStore store, InvariantChecker invariants) {
        List<WorkerFailure> failures =
                store.workerFailures.computeIfAbsent(store.loop().run() + " " + task, key -> new ArrayList<>());
        new WorkerRetryRules(failures).paidTriesUsedUp("The worker").ifPresent(reason -> {
            github.faultsMet.add(SimulatedFault.ANSWER_UNUSABLE_TWICE);
            throw new HandOffException(reason);
        });
        SpendRules.beforeModelCall(store.read().spent(), caps, github.now).ifPresent(step -> {
            github.faultsMet.add(SimulatedFault.MODEL_AT_CAP);
            throw new CapReachedException(step);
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
        invariants.checkModelRun(dollarsPerRun, unpricedTokensPerRun);
        store.recordModelRun(dollarsPerRun, unpricedTokensPerRun);
        if (unreliable && random.percent(15)) {
            github.faultsMet.add(SimulatedFault.ANSWER_UNUSABLE);
            failures.add(new WorkerFailure(WorkerFailure.Kind.UNUSABLE, "It timed out.", ""));
            run(task, ifUnavailable, store, invariants);
        } else if (invariants.recordWorkerAnswer()) {
            github.faultsMet.add(SimulatedFault.WORKER_BACK);
        }
    }
}

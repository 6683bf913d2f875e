package io.reviewloop.loop.steps;

import io.reviewloop.loop.LoopMetrics;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.store.ModelUsageStore;
import io.reviewloop.loop.store.ModelUsageStore.ModelRun;
import io.reviewloop.worker.ModelSpend;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;

/**
 * Checks the caps and stores the usage for one attempt at a task. The attempt counts as a model run from the moment
 * that the worker is allowed to call its model, so a worker that has no model, or that only reads a stored answer, is
 * neither counted nor stopped.
 */
public final class ModelRunMeter implements ModelSpend {
    private final ModelUsageStore store;
    private final Supplier<Optional<Step.EndOfPass>> capCheck;
    private ModelRun run;
    private boolean started;
    private Optional<Step.EndOfPass> reachedCap = Optional.empty();

    ModelRunMeter(ModelUsageStore store, ModelRun run, Supplier<Optional<Step.EndOfPass>> capCheck) {
        this.store = store;
        this.run = run;
        this.capCheck = capCheck;
    }

    @Override
    public synchronized Optional<String> reasonToStop() {
        reachedCap = reachedCap.or(capCheck);
        if (reachedCap.isEmpty()) {
            start();
        }
        return reachedCap.map(step -> "A spend cap has been reached.");
    }

    private void start() {
        if (!started) {
            writeEvenIfInterrupted(() -> store.start(run));
            started = true;
        }
    }

    @Override
    public synchronized void record(Usage usage) {
        writeEvenIfInterrupted(() -> store.add(run, usage));
        started = true;
        LoopMetrics.countModelUsage(run.task(), run.worker(), usage);
    }

    /** Counts a run that has already taken place outside the service. */
    public synchronized void recordFinishedRun(Optional<Usage> usage) {
        usage.ifPresentOrElse(this::record, this::start);
        finish(true);
    }

    @Override
    public synchronized void attributeTo(String worker) {
        finish(false);
        run = new ModelRun(UUID.randomUUID(), run.loop(), run.task(), worker);
    }

    /** A run that has reported usage counts even if {@code reachedModel} is false. */
    synchronized void finish(boolean reachedModel) {
        if (started && (reachedModel || !store.removeIfUnreported(run))) {
            LoopMetrics.countModelRun(run.task(), run.worker());
        }
        started = false;
    }

    /** Returns the hand-off or the wait, if the worker was told to stop. */
    synchronized Optional<Step.EndOfPass> reachedCap() {
        return reachedCap;
    }

    /** A pause interrupts the worker's thread, and the connection pool does not serve an interrupted thread. */
    private static void writeEvenIfInterrupted(Runnable write) {
        boolean interrupted = Thread.interrupted();
        try {
            write.run();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}

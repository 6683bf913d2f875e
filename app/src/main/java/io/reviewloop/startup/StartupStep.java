package io.reviewloop.startup;

import io.reviewloop.platform.process.JvmShutdown;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Runs on the first thread that asks. The others wait for its result or failure, unless the JVM shuts down. */
final class StartupStep<T> {
    private final Supplier<T> step;
    private final AtomicBoolean started = new AtomicBoolean();
    private final CompletableFuture<T> result = new CompletableFuture<>();

    StartupStep(Supplier<T> step) {
        this.step = step;
    }

    void complete() {
        if (started.compareAndSet(false, true)) {
            var unused = result.completeAsync(step, Runnable::run);
        }
        while (!endsSoon(result)) {
            if (JvmShutdown.isInProgress()) {
                throw new CancellationException("Told to end while starting");
            }
        }
    }

    T get() {
        complete();
        return result.join();
    }

    void awaitEnd() {
        if (started.get()) {
            result.handle((value, failure) -> true).join();
        }
    }

    void whenSucceeded(Consumer<T> action) {
        var unused = result.thenAccept(action);
    }

    boolean succeeded() {
        return result.isDone() && !result.isCompletedExceptionally();
    }

    /**
     * Waits a moment, and ignores an interrupt. If the starting thread waits without a time limit after Ctrl-C, Spring
     * takes it to be stuck and lets the process end, which would leave PostgreSQL running.
     */
    static boolean endsSoon(CompletableFuture<?> work) {
        try {
            work.get(100, TimeUnit.MILLISECONDS);
            return true;
        } catch (ExecutionException failed) {
            return true;
        } catch (InterruptedException | TimeoutException e) {
            return false;
        }
    }
}

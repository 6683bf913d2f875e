package io.reviewloop.worker;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts what a task spends on a model, and decides whether it may spend more. */
public interface ModelSpend {
    ModelSpend UNCOUNTED = new ModelSpend() {
        @Override
        public Optional<String> reasonToStop() {
            return Optional.empty();
        }

        @Override
        public void record(Usage usage) {
            // Work outside a loop, such as a smoke run, counts against no cap.
        }
    };

    /**
     * What one call of a model used.
     *
     * @param inputTokens the input tokens that were not read from the provider's cache
     * @param dollars null if no price is known
     */
    record Usage(
            String model,
            long inputTokens,
            long cachedInputTokens,
            long outputTokens,
            @Nullable Double dollars) {
        public long totalTokens() {
            return inputTokens + cachedInputTokens + outputTokens;
        }
    }

    /** A worker asks this before each call, and fails the task if there is a reason. The loop then hands off or waits. */
    Optional<String> reasonToStop();

    /** A worker reports each call that the provider answered, even if the answer cannot be used. */
    void record(Usage usage);

    /** Ends the task if {@link #reasonToStop} gives a reason. */
    default void requireAllowed() throws Worker.TaskFailedException {
        Optional<String> reason = reasonToStop();
        if (reason.isPresent()) {
            throw new Worker.TaskFailedException(WorkerFailure.Kind.NOT_REPEATABLE, reason.get(), "");
        }
    }

    /**
     * A worker that passes its task to another one calls this first. If the run so far has reported nothing, it is taken
     * not to have reached a model.
     */
    default void attributeTo(String worker) {}
}

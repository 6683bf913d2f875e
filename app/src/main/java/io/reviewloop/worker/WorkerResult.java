package io.reviewloop.worker;

import io.reviewloop.review.Attribution;
import io.reviewloop.worker.Worker.TaskFailedException;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What a worker returns for a task. */
public sealed interface WorkerResult<T> {
    /** {@code madeBy} is null until the worker has called {@link #attributedTo}. */
    record Answered<T>(T answer, @Nullable Attribution madeBy) implements WorkerResult<T> {
        public Answered(T answer) {
            this(answer, null);
        }
    }

    /** The task continues elsewhere. The loop waits without a thread or a work slot, and then repeats its step. */
    record Pending<T>(PendingTask task) implements WorkerResult<T> {}

    /** The task gave no usable answer. The loop decides whether to retry, so workers do not. */
    record Failed<T>(WorkerFailure failure) implements WorkerResult<T> {}

    interface Attempt<T> {
        T run() throws TaskFailedException;
    }

    interface Reader<T, U> {
        U read(T answer) throws TaskFailedException;
    }

    static <T> WorkerResult<T> of(Attempt<T> attempt) {
        try {
            return new Answered<>(attempt.run());
        } catch (TaskFailedException e) {
            return new Failed<>(e.details());
        }
    }

    default <U> WorkerResult<U> map(Reader<T, U> reader) {
        return flatMap(answer -> of(() -> reader.read(answer)));
    }

    /** The next answer keeps this one's attribution, unless it has its own. */
    @SuppressWarnings("unchecked") // The other results hold no answer.
    default <U> WorkerResult<U> flatMap(Function<T, WorkerResult<U>> next) {
        if (!(this instanceof Answered<T> answered)) {
            return (WorkerResult<U>) this;
        }
        WorkerResult<U> result = next.apply(answered.answer());
        return result instanceof Answered<U> other && other.madeBy() == null
                ? new Answered<>(other.answer(), answered.madeBy())
                : result;
    }

    /** Names the worker and the model that gave the answer, if there is one. */
    default WorkerResult<T> attributedTo(String worker, @Nullable String model) {
        return this instanceof Answered<T> answered
                ? new Answered<>(answered.answer(), new Attribution(worker, model, false))
                : this;
    }

    default Optional<PendingTask> pending() {
        return this instanceof Pending<T> pending ? Optional.of(pending.task()) : Optional.empty();
    }

    /** Returns the answer, for a caller that has no loop and so cannot wait. */
    default T orElseThrow() throws TaskFailedException {
        if (this instanceof Answered<T> answered) {
            return answered.answer();
        }
        throw this instanceof Failed<T> failed
                ? new TaskFailedException(failed.failure())
                : new TaskFailedException("The worker does not answer at once.");
    }
}

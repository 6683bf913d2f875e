package io.reviewloop.loop.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.rules.WorkerRetryRules;
import io.reviewloop.loop.store.WorkerFailureStore;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Runs a worker's task as often as {@link WorkerRetryRules} allows, and ends the pass if it gets no answer. */
@Component
public record WorkerTaskRunner(WorkerFailureStore failures, DiffCheck diffCheck) {
    private static final Logger log = LoggerFactory.getLogger(WorkerTaskRunner.class);
    private static final int OUTPUT_LENGTH = 2000;

    /** The loop is blocked, and tries again later. */
    public static final class WorkerUnavailableException extends RuntimeException {
        private final transient Cause.WorkerUnavailable reason;

        public WorkerUnavailableException(WorkerFailure failure) {
            super(failure.reason());
            reason = new Cause.WorkerUnavailable(Cause.WorkerError.of(failure));
        }

        public Cause.WorkerUnavailable reason() {
            return reason;
        }
    }

    static UUID idOf(String task) {
        return UUID.nameUUIDFromBytes(task.getBytes(UTF_8));
    }

    /** An answer may omit a finding, but one that omits all of several findings is malformed. */
    static void requireAnyAnswered(List<Finding> asked, Stream<Long> answered) throws Worker.TaskFailedException {
        if (asked.size() > 1
                && answered.noneMatch(asked.stream().map(Finding::id).toList()::contains)) {
            throw new Worker.TaskFailedException("The worker's answer names none of the findings that it was given.");
        }
    }

    /**
     * Returns the task's answer or that it is pending, or throws {@link WorkerUnavailableException} or {@link HandOffException}.
     *
     * @param task an id that is the same for the same work in every pass
     * @param roleName the worker's role, as it appears at the start of a sentence
     */
    <T> WorkerResult<T> run(
            Loop loop,
            UUID task,
            String roleName,
            Worker.TaskContext taskContext,
            Function<Worker.TaskContext, WorkerResult<T>> call) {
        var tries = new WorkerRetryRules(failures.findByTask(loop, task));
        Optional<Cause.HandOff> usedUp = tries.paidTriesUsedUp(roleName);
        if (usedUp.isPresent()) {
            throw new HandOffException(usedUp.get());
        }
        WorkerResult<T> result =
                call.apply(tries.lastPaidReason().map(taskContext::forRetry).orElse(taskContext));
        if (!(result instanceof WorkerResult.Failed<T> failed)) {
            return result;
        }
        WorkerFailure failure = masked(failed.failure());
        log.warn("{}: {} failed. {} {}", loop.ref(), roleName, failure.reason(), failure.output());
        failures.add(loop, task, failure);
        if (failure.isUnavailable()) {
            throw new WorkerRetryRules(failures.findByTask(loop, task))
                    .unavailableTriesUsedUp()
                    .<RuntimeException>map(HandOffException::new)
                    .orElseGet(() -> new WorkerUnavailableException(failure));
        }
        return run(loop, task, roleName, taskContext, call);
    }

    /** The output is masked before it is truncated, because a partial secret would not be recognised. */
    private WorkerFailure masked(WorkerFailure failure) {
        return new WorkerFailure(
                failure.kind(),
                diffCheck.withoutSecrets(failure.reason()),
                TextFormat.truncateStart(TextFormat.oneLine(diffCheck.maskSecrets(failure.output())), OUTPUT_LENGTH));
    }
}

package io.reviewloop.loop.steps;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.rules.WorkerRetryRules;
import io.reviewloop.loop.store.WorkerFailureStore;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.PendingTask;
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
public record WorkerTaskRunner(WorkerFailureStore failures, DiffCheck diffCheck, ModelRunMeterFactory meters) {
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

    static UUID idOf(String kind, List<Finding> findings) {
        return idOf(kind + " "
                + findings.stream()
                        .map(finding -> finding.id() + "." + finding.revision())
                        .toList());
    }

    /** An answer may omit a finding, but one that omits all of several findings is malformed. */
    public static void requireAnyAnswered(List<Finding> asked, Stream<Long> answered)
            throws Worker.TaskFailedException {
        if (asked.size() > 1
                && answered.noneMatch(asked.stream().map(Finding::id).toList()::contains)) {
            throw new Worker.TaskFailedException("The worker's answer names none of the findings that it was given.");
        }
    }

    /**
     * Returns the task's answer or that it is pending, or throws {@link WorkerUnavailableException},
     * {@link SpendCapException} or {@link HandOffException}.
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
        WorkerResult<T> result = callMetered(
                loop, tries.lastPaidReason().map(taskContext::forRetry).orElse(taskContext), call);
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

    /** A task that a cap has stopped is not stored as a failure, so it uses up no try. */
    private <T> WorkerResult<T> callMetered(
            Loop loop, Worker.TaskContext attempt, Function<Worker.TaskContext, WorkerResult<T>> call) {
        ModelRunMeter meter = meters.create(
                loop, requireNonNull(requireNonNull(attempt.step()).task()).label());
        boolean reachedModel = true;
        try {
            WorkerResult<T> result = call.apply(attempt.withSpend(meter));
            reachedModel = reachedModel(result);
            Optional<Step.EndOfPass> reachedCap = meter.reachedCap();
            if (reachedCap.isPresent() && result instanceof WorkerResult.Failed) {
                throw new SpendCapException(reachedCap.get());
            }
            return result;
        } catch (HandOffException | GitHubException notStarted) {
            reachedModel = false;
            throw notStarted;
        } finally {
            meter.finish(reachedModel);
        }
    }

    /** The coding agent's run counts when it starts, and an external agent's when it answers. */
    private static boolean reachedModel(WorkerResult<?> result) {
        return result instanceof WorkerResult.Failed<?> failed
                ? !failed.failure().isUnavailable()
                : result.pending()
                        .map(task -> task.awaited() == PendingTask.Awaited.CODING_AGENT)
                        .orElse(true);
    }

    /** The output is masked before it is truncated, because a partial secret would not be recognised. */
    private WorkerFailure masked(WorkerFailure failure) {
        return new WorkerFailure(
                failure.kind(),
                diffCheck.withoutSecrets(failure.reason()),
                TextFormat.truncateStart(TextFormat.oneLine(diffCheck.maskSecrets(failure.output())), OUTPUT_LENGTH));
    }
}

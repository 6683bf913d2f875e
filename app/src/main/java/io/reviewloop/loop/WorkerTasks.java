package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.ledger.WorkerFailures;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Prose;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.rules.WorkerTries;
import io.reviewloop.worker.Worker;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Runs a worker's task as often as {@link WorkerTries} allows. A task that gets no answer ends the pass, undecided. */
@Component
record WorkerTasks(WorkerFailures failures, DiffCheck check) {
    private static final Logger log = LoggerFactory.getLogger(WorkerTasks.class);
    private static final int OUTPUT_LENGTH = 2000;

    /** Ends a pass. The message becomes the loop's reason, which is posted on the pull request. */
    abstract static sealed class NoAnswer extends RuntimeException {
        private NoAnswer(String reason) {
            super(reason);
        }
    }

    /** The loop is blocked, and tries again later. */
    static final class Unavailable extends NoAnswer {
        Unavailable(String reason) {
            super(reason);
        }
    }

    /** The loop hands off. */
    static final class OutOfTries extends NoAnswer {
        OutOfTries(String reason) {
            super(reason);
        }
    }

    interface Call<T> {
        T with(Worker.Brief brief) throws Worker.Failure;
    }

    static UUID idOf(String task) {
        return UUID.nameUUIDFromBytes(task.getBytes(UTF_8));
    }

    /** An answer may leave a finding out. One that leaves out all of several is malformed, and says nothing about any. */
    static void requireAnyOf(List<Finding> asked, Stream<Long> answered) throws Worker.Failure {
        if (asked.size() > 1
                && answered.noneMatch(asked.stream().map(Finding::id).toList()::contains)) {
            throw new Worker.Failure("The worker's answer names none of the findings that it was given.");
        }
    }

    /**
     * Gives the task's answer, or throws {@link NoAnswer}.
     *
     * @param task the same for the same work in every pass
     * @param who names the worker's role at the start of a sentence
     */
    <T> T run(Loop loop, UUID task, String who, Worker.Brief brief, Call<T> call) {
        var tries = new WorkerTries(failures.of(loop, task));
        Optional<String> usedUp = tries.paidTriesUsedUp(who);
        if (usedUp.isPresent()) {
            throw new OutOfTries(usedUp.get());
        }
        try {
            return call.with(tries.lastPaidReason().map(brief::forRetry).orElse(brief));
        } catch (Worker.Failure e) {
            WorkerFailure failure = masked(e.details());
            log.warn("{}: {} failed. {} {}", loop.ref(), who, failure.reason(), failure.output());
            failures.add(loop, task, failure);
            if (failure.isUnavailable()) {
                throw new WorkerTries(failures.of(loop, task))
                        .waitedLongEnough()
                        .<NoAnswer>map(OutOfTries::new)
                        .orElseGet(() -> new Unavailable("The worker is unavailable. %s The loop tries again by itself."
                                .formatted(failure.explanation())));
            }
            return run(loop, task, who, brief, call);
        }
    }

    /** The output is masked before it is cut, because the rest of a secret that was cut would not be recognised. */
    private WorkerFailure masked(WorkerFailure failure) {
        return new WorkerFailure(
                failure.kind(),
                check.withoutSecrets(failure.reason()),
                Prose.tail(Prose.oneLine(check.masked(failure.output())), OUTPUT_LENGTH));
    }
}

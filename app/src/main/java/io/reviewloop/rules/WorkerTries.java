package io.reviewloop.rules;

import io.reviewloop.model.WorkerFailure;
import java.util.List;
import java.util.Optional;

/** Decides whether a worker's task is tried again. {@code failures} are the task's in this run, oldest first. */
public record WorkerTries(List<WorkerFailure> failures) {
    /** With the default back-off these span about half an hour. */
    private static final int MOST_WHILE_UNAVAILABLE = 10;

    /** Why the last run that was paid for could not be used. The retry is told so. */
    public Optional<String> lastPaidReason() {
        return paid().stream().reduce((earlier, later) -> later).map(WorkerFailure::reason);
    }

    /** Why the loop hands off before it pays for another run. {@code who} starts the sentence. */
    public Optional<String> paidTriesUsedUp(String who) {
        List<WorkerFailure> paid = paid();
        boolean repeatable = paid.stream().noneMatch(failure -> failure.kind() == WorkerFailure.Kind.NOT_REPEATABLE);
        return paid.size() < 2 && repeatable
                ? Optional.empty()
                : Optional.of("%s failed%s. %s Resume to try again."
                        .formatted(
                                who,
                                paid.size() > 1 ? " twice" : "",
                                paid.get(paid.size() - 1).explanation()));
    }

    /** Why the loop no longer waits for a worker that has just been unavailable again. */
    public Optional<String> waitedLongEnough() {
        long tries = failures.stream().filter(WorkerFailure::isUnavailable).count();
        return tries < MOST_WHILE_UNAVAILABLE
                ? Optional.empty()
                : Optional.of("The worker was still unavailable after %d tries. %s Resume once it works again."
                        .formatted(tries, failures.get(failures.size() - 1).explanation()));
    }

    private List<WorkerFailure> paid() {
        return failures.stream().filter(failure -> !failure.isUnavailable()).toList();
    }
}

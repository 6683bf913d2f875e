package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.platform.Lists;
import io.reviewloop.worker.WorkerFailure;
import java.util.List;
import java.util.Optional;

/** Decides whether a worker's task is tried again, from its failures in this run, oldest first. */
public record WorkerRetryRules(List<WorkerFailure> failures) {
    /** With the default back-off, these tries span about half an hour. */
    private static final int MAX_TRIES_WHILE_UNAVAILABLE = 10;

    /** Why the last paid run could not be used. The retry's prompt includes this reason. */
    public Optional<String> lastPaidReason() {
        return Lists.last(paidFailures()).map(WorkerFailure::reason);
    }

    /** Returns why the loop hands off instead of paying for another run. {@code roleName} starts a sentence. */
    public Optional<Cause.HandOff> paidTriesUsedUp(String roleName) {
        List<WorkerFailure> paidFailures = paidFailures();
        boolean repeatable =
                paidFailures.stream().noneMatch(failure -> failure.kind() == WorkerFailure.Kind.NOT_REPEATABLE);
        return paidFailures.size() < 2 && repeatable
                ? Optional.empty()
                : Optional.of(new Cause.WorkerFailed(
                        roleName,
                        paidFailures.size() > 1,
                        Cause.WorkerError.of(paidFailures.get(paidFailures.size() - 1))));
    }

    /** Returns why the loop stops waiting for a worker that was unavailable again, or empty if it keeps waiting. */
    public Optional<Cause.HandOff> unavailableTriesUsedUp() {
        long tries = failures.stream().filter(WorkerFailure::isUnavailable).count();
        return tries < MAX_TRIES_WHILE_UNAVAILABLE
                ? Optional.empty()
                : Optional.of(new Cause.WorkerStillUnavailable(
                        tries, Cause.WorkerError.of(failures.get(failures.size() - 1))));
    }

    private List<WorkerFailure> paidFailures() {
        return failures.stream().filter(failure -> !failure.isUnavailable()).toList();
    }
}

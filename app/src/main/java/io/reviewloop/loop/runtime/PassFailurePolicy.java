package io.reviewloop.loop.runtime;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.steps.WorkerTaskRunner;
import io.reviewloop.platform.Backoff;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.git.GitException;
import java.time.Instant;
import java.util.Optional;

/**
 * Decides what a loop does after a pass has failed. It waits for a temporary failure to end, and retries a fault a few
 * times.
 */
public record PassFailurePolicy(int consecutiveFailures, Instant retryAt) {
    private static final int FAILURES_BEFORE_BLOCKED = 3;
    private static final int MAX_FAULTS = 5;
    private static final int FAULTS_BEFORE_MIRROR_CHECK = 3;

    public static PassFailurePolicy after(int consecutiveFailures, Backoff backoff, Instant now) {
        return new PassFailurePolicy(consecutiveFailures, now.plus(backoff.after(consecutiveFailures)));
    }

    public static boolean isExpected(Throwable failure) {
        return failure instanceof GitHubException
                || failure instanceof GitException
                || failure instanceof DiskSpace.DiskFullException
                || failure instanceof WorkerTaskRunner.NoAnswerException
                || failure instanceof Problem;
    }

    static String describe(Throwable failure) {
        return isExpected(failure)
                ? String.valueOf(failure.getMessage())
                : "ReviewLoop hit an unexpected %s; the service's log has the details."
                        .formatted(failure.getClass().getSimpleName());
    }

    /**
     * The check reads the whole mirror, so it runs only if git's message suggests damage, or once for an error that
     * keeps recurring.
     */
    public static boolean needsMirrorCheck(Throwable failure, int faults) {
        return failure instanceof GitException git && (git.suggestsDamage() || faults == FAULTS_BEFORE_MIRROR_CHECK);
    }

    /** Returns empty if the failure has to be handled by {@link #stepForFault}. */
    public Optional<Step.EndOfPass> stepFor(Throwable failure) {
        String message = describe(failure);
        if (failure instanceof GitHubException api) {
            return switch (api.kind()) {
                case UNAUTHORIZED -> waitFor(Step.Cause.CREDENTIAL, retryAt, message);
                case RATE_LIMITED -> waitFor(Step.Cause.RATE_LIMIT, api.until().orElseThrow(), message);
                case PACED -> waitFor(Step.Cause.CAPACITY, api.until().orElseThrow(), message);
                case UNAVAILABLE -> outage(message);
                case FORBIDDEN -> handOff(message + " Then resume.");
                case NOT_FOUND, REJECTED -> Optional.empty();
            };
        }
        if (failure instanceof GitException git) {
            return switch (git.kind()) {
                case UNREACHABLE -> outage(message);
                case UNAUTHORIZED -> waitFor(Step.Cause.CREDENTIAL, retryAt, message);
                case DENIED -> handOff(message + " Then resume.");
                case OTHER -> Optional.empty();
            };
        }
        if (failure instanceof WorkerTaskRunner.WorkerUnavailableException) {
            return waitFor(Step.Cause.OUTAGE, retryAt, message);
        }
        return failure instanceof Problem || failure instanceof WorkerTaskRunner.OutOfTriesException
                ? handOff(message)
                : Optional.empty();
    }

    /**
     * Only for a disk that is still full after the loop's files are removed. Work that fills the disk again each time
     * is a fault.
     */
    Step.EndOfPass stepForFullDisk(DiskSpace.DiskFullException failure) {
        return new Step.Wait(Step.Cause.DISK, retryAt, failure.getMessage() + " The loop then goes on by itself.");
    }

    /** {@code faults} includes this fault, but not the temporary failures that the loop waited for. */
    Step.EndOfPass stepForFault(String message, int faults) {
        return faults < MAX_FAULTS
                ? new Step.Wait(Step.Cause.RETRY, retryAt, message + " Trying again.")
                : new Step.HandOff(
                        "%s That happened %d times in a row. Resume to try again.".formatted(message, faults));
    }

    private Optional<Step.EndOfPass> outage(String message) {
        return waitFor(
                consecutiveFailures < FAILURES_BEFORE_BLOCKED ? Step.Cause.RETRY : Step.Cause.OUTAGE,
                retryAt,
                message + " Trying again.");
    }

    private static Optional<Step.EndOfPass> waitFor(Step.Cause cause, Instant until, String reason) {
        return Optional.of(new Step.Wait(cause, until, reason));
    }

    private static Optional<Step.EndOfPass> handOff(String reason) {
        return Optional.of(new Step.HandOff(reason));
    }
}

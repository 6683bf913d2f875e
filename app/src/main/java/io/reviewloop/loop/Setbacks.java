package io.reviewloop.loop;

import io.reviewloop.github.GitHubException;
import io.reviewloop.model.Backoff;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Step;
import io.reviewloop.workspace.Disk;
import io.reviewloop.workspace.GitException;
import java.time.Instant;
import java.util.Optional;

/** What a loop does after a pass has failed. What passes by itself is waited out; a fault is tried a few times. */
public record Setbacks(int inARow, Instant retryAt) {
    private static final int FAILURES_BEFORE_BLOCKED = 3;
    private static final int MOST_FAULTS = 5;
    private static final int FAULTS_BEFORE_MIRROR_CHECK = 3;

    static Setbacks after(int inARow, Backoff backoff, Instant now) {
        return new Setbacks(inARow, now.plus(backoff.after(inARow)));
    }

    public static boolean isForeseen(Throwable failure) {
        return failure instanceof GitHubException
                || failure instanceof GitException
                || failure instanceof Disk.Full
                || failure instanceof WorkerTasks.NoAnswer
                || failure instanceof Problem;
    }

    static String describe(Throwable failure) {
        return isForeseen(failure)
                ? String.valueOf(failure.getMessage())
                : "ReviewLoop hit an unexpected %s; the service's log has the details."
                        .formatted(failure.getClass().getSimpleName());
    }

    /** The check reads the whole mirror. So it is made if git's words point at damage, or once for an error that keeps coming. */
    static boolean callsForMirrorCheck(Throwable failure, int faults) {
        return failure instanceof GitException git && (git.suggestsDamage() || faults == FAULTS_BEFORE_MIRROR_CHECK);
    }

    /** Empty for a {@link #fault}. */
    Optional<Step.Rest> stepFor(Throwable failure) {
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
        if (failure instanceof WorkerTasks.Unavailable) {
            return waitFor(Step.Cause.OUTAGE, retryAt, message);
        }
        return failure instanceof Problem || failure instanceof WorkerTasks.OutOfTries
                ? handOff(message)
                : Optional.empty();
    }

    /** Only for a disk that is still full with the loop's files gone. Work that fills it anew each time is a fault. */
    Step.Rest fullDisk(Disk.Full failure) {
        return new Step.Wait(Step.Cause.DISK, retryAt, failure.getMessage() + " The loop then goes on by itself.");
    }

    /** {@code faults} includes this one, and no failure that was waited out. */
    Step.Rest fault(String message, int faults) {
        return faults < MOST_FAULTS
                ? new Step.Wait(Step.Cause.RETRY, retryAt, message + " Trying again.")
                : new Step.HandOff(
                        "%s That happened %d times in a row. Resume to try again.".formatted(message, faults));
    }

    private Optional<Step.Rest> outage(String message) {
        return waitFor(
                inARow < FAILURES_BEFORE_BLOCKED ? Step.Cause.RETRY : Step.Cause.OUTAGE,
                retryAt,
                message + " Trying again.");
    }

    private static Optional<Step.Rest> waitFor(Step.Cause cause, Instant until, String reason) {
        return Optional.of(new Step.Wait(cause, until, reason));
    }

    private static Optional<Step.Rest> handOff(String reason) {
        return Optional.of(new Step.HandOff(reason));
    }
}

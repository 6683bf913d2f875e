package io.reviewloop.loop.runtime;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.steps.WorkerTaskRunner;
import io.reviewloop.platform.Backoff;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.git.GitException;
import java.time.Instant;
import java.util.Optional;

/** Decides what follows a failed pass. The loop waits out a temporary failure, and retries a fault a few times. */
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
                || failure instanceof WorkerTaskRunner.WorkerUnavailableException
                || failure instanceof HandOffException
                || failure instanceof Problem;
    }

    static Cause.Fault faultOf(Throwable failure, boolean mirrorDiscarded) {
        boolean expected = isExpected(failure);
        String text = expected ? failure.getMessage() : failure.getClass().getSimpleName();
        return new Cause.Fault(String.valueOf(text), !expected, mirrorDiscarded);
    }

    /** The check reads the whole mirror, so it runs only if git suggests damage, or once for a recurring error. */
    public static boolean needsMirrorCheck(Throwable failure, int faults) {
        return failure instanceof GitException git && (git.suggestsDamage() || faults == FAULTS_BEFORE_MIRROR_CHECK);
    }

    /** Returns empty if the failure has to be handled by {@link #stepForFault}. */
    public Optional<Step.EndOfPass> stepFor(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        if (failure instanceof GitHubException api) {
            return switch (api.kind()) {
                case UNAUTHORIZED -> waitFor(new Cause.CredentialRejected(message), retryAt);
                case RATE_LIMITED ->
                    waitFor(new Cause.RateLimit(message), api.until().orElseThrow());
                case PACED -> waitFor(new Cause.WriteLimit(message), api.until().orElseThrow());
                case UNAVAILABLE -> outage(message);
                case FORBIDDEN -> handOff(new Cause.AccessDenied(message));
                case NOT_FOUND, REJECTED -> Optional.empty();
            };
        }
        if (failure instanceof GitException git) {
            return switch (git.kind()) {
                case UNREACHABLE -> outage(message);
                case UNAUTHORIZED -> waitFor(new Cause.CredentialRejected(message), retryAt);
                case DENIED -> handOff(new Cause.AccessDenied(message));
                case OTHER -> Optional.empty();
            };
        }
        if (failure instanceof WorkerTaskRunner.WorkerUnavailableException unavailable) {
            return waitFor(unavailable.reason(), retryAt);
        }
        if (failure instanceof HandOffException handOff) {
            return handOff(handOff.reason());
        }
        return failure instanceof Problem ? handOff(new Cause.ServiceProblem(message)) : Optional.empty();
    }

    /** The disk is still full after the loop's files were removed. Work that fills it each time is a fault. */
    Step.EndOfPass stepForFullDisk(DiskSpace.DiskFullException failure) {
        return new Step.Wait(new Cause.DiskFull(String.valueOf(failure.getMessage())), retryAt);
    }

    /** {@code faults} includes this fault, but not the temporary failures that the loop waited for. */
    Step.EndOfPass stepForFault(Cause.Fault fault, int faults) {
        return faults < MAX_FAULTS
                ? new Step.Wait(new Cause.Retrying(fault), retryAt)
                : new Step.HandOff(new Cause.RepeatedFault(fault, faults));
    }

    private Optional<Step.EndOfPass> outage(String message) {
        return consecutiveFailures < FAILURES_BEFORE_BLOCKED
                ? waitFor(new Cause.Retrying(new Cause.Fault(message, false, false)), retryAt)
                : waitFor(new Cause.GitHubUnavailable(message), retryAt);
    }

    private static Optional<Step.EndOfPass> waitFor(Cause.Waiting cause, Instant until) {
        return Optional.of(new Step.Wait(cause, until));
    }

    private static Optional<Step.EndOfPass> handOff(Cause.HandOff cause) {
        return Optional.of(new Step.HandOff(cause));
    }
}

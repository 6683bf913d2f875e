package io.reviewloop.loop;

import io.reviewloop.github.GitHubException;
import io.reviewloop.model.Backoff;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Step;
import io.reviewloop.workspace.GitException;
import java.time.Instant;

/** What a loop does after a pass has failed. What passes by itself is waited out; the rest is tried a few times. */
final class Setbacks {
    private static final int FAILURES_BEFORE_BLOCKED = 3;
    private static final int MOST_FAILURES = 5;

    private Setbacks() {}

    static boolean isForeseen(RuntimeException failure) {
        return failure instanceof GitHubException || failure instanceof GitException || failure instanceof Problem;
    }

    static Step.Rest after(RuntimeException failure, int inARow, Backoff backoff, Instant now) {
        String message = isForeseen(failure)
                ? String.valueOf(failure.getMessage())
                : "ReviewLoop hit an unexpected %s; the service's log has the details."
                        .formatted(failure.getClass().getSimpleName());
        Instant retryAt = now.plus(backoff.after(inARow));
        Step.Rest outage = new Step.Wait(
                inARow < FAILURES_BEFORE_BLOCKED ? Step.Cause.RETRY : Step.Cause.OUTAGE,
                retryAt,
                message + " Trying again.");
        Step.Rest refused = new Step.HandOff(message + " Then resume.");
        Step.Rest fault = inARow < MOST_FAILURES
                ? new Step.Wait(Step.Cause.RETRY, retryAt, message + " Trying again.")
                : new Step.HandOff(
                        "%s That happened %d times in a row. Resume to try again.".formatted(message, inARow));
        if (failure instanceof GitHubException api) {
            return switch (api.kind()) {
                case UNAUTHORIZED -> new Step.Wait(Step.Cause.CREDENTIAL, retryAt, message);
                case RATE_LIMITED ->
                    new Step.Wait(Step.Cause.RATE_LIMIT, api.until().orElseThrow(), message);
                case PACED -> new Step.Wait(Step.Cause.CAPACITY, api.until().orElseThrow(), message);
                case UNAVAILABLE -> outage;
                case FORBIDDEN -> refused;
                case NOT_FOUND, REJECTED -> fault;
            };
        }
        if (failure instanceof GitException git) {
            return switch (git.kind()) {
                case UNREACHABLE -> outage;
                case DENIED -> refused;
                case OTHER -> fault;
            };
        }
        return failure instanceof Problem ? new Step.HandOff(message) : fault;
    }
}

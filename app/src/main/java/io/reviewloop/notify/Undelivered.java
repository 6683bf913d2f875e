package io.reviewloop.notify;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** A notification may not have arrived. This is logged, stored and shown, so it has no cause that could quote a URL. */
public final class Undelivered extends Exception {
    private final boolean temporary;
    private final @Nullable Duration retryAfter;

    private Undelivered(String why, boolean temporary, @Nullable Duration retryAfter) {
        super(why);
        this.temporary = temporary;
        this.retryAfter = retryAfter;
    }

    static Undelivered forGood(String why) {
        return new Undelivered(why, false, null);
    }

    static Undelivered forNow(String why, @Nullable Duration retryAfter) {
        return new Undelivered(why, true, retryAfter);
    }

    static Undelivered noAnswer(Exception failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return forNow("No answer (%s).".formatted(cause.getClass().getSimpleName()), null);
    }

    boolean isTemporary() {
        return temporary;
    }

    /** How long the destination asked to be left alone. */
    Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}

package io.reviewloop.notification;

import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.core.NestedExceptionUtils;

/** A notification may not have arrived. This is stored and shown, so it has no cause that could quote a secret URL. */
public final class NotificationDeliveryException extends RuntimeException {
    private final boolean temporary;
    private final @Nullable Duration retryAfter;

    private NotificationDeliveryException(String reason, boolean temporary, @Nullable Duration retryAfter) {
        super(reason);
        this.temporary = temporary;
        this.retryAfter = retryAfter;
    }

    static NotificationDeliveryException permanent(String reason) {
        return new NotificationDeliveryException(reason, false, null);
    }

    static NotificationDeliveryException retryable(String reason, @Nullable Duration retryAfter) {
        return new NotificationDeliveryException(reason, true, retryAfter);
    }

    /** An unexpected exception would happen again on a retry. Its message is omitted, as it may quote a secret URL. */
    static NotificationDeliveryException of(RuntimeException e) {
        return e instanceof NotificationDeliveryException known
                ? known
                : permanent("It could not be sent (%s).".formatted(e.getClass().getSimpleName()));
    }

    static NotificationDeliveryException noAnswer(Exception failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        return retryable("No answer (%s).".formatted(cause.getClass().getSimpleName()), null);
    }

    boolean isTemporary() {
        return temporary;
    }

    Optional<Duration> retryAfter() {
        return Optional.ofNullable(retryAfter);
    }
}

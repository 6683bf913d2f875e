package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One notification on its way to one channel, as the delivery log shows it.
 *
 * @param loopId null for a test message
 * @param lastError why the latest failed attempt failed; it stays after a later one succeeds
 * @param nextAttemptAt null unless it is pending
 */
public record DeliveryView(
        long id,
        String type,
        @Nullable Long loopId,
        String channel,
        State state,
        int attempts,
        @Nullable String lastError,
        Instant createdAt,
        @Nullable Instant nextAttemptAt) {
    public enum State {
        PENDING,
        DELIVERED,
        FAILED
    }
}

package io.reviewloop.notification;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The delivery of one notification to one channel, as the delivery log shows it.
 *
 * @param loopId null for a test message
 * @param lastError why the latest failed attempt failed; kept after a later attempt succeeds
 * @param nextAttemptAt null unless the delivery is pending
 */
@Schema(name = "DeliveryView")
public record NotificationDelivery(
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

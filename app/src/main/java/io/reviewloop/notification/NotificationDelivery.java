package io.reviewloop.notification;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One notification's delivery to one channel, as the log shows it. A test message has no {@code loopId}, and only a
 * pending delivery has a {@code nextAttemptAt}. {@code lastError} is kept after a later attempt succeeds.
 */
@Schema(name = "DeliveryView")
public record NotificationDelivery(
        long id,
        String type,
        @Nullable Long loopId,
        @Schema(description = "As owner/repo#12") @Nullable String pullRequest,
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

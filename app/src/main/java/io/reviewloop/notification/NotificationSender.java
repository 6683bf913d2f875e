package io.reviewloop.notification;

import io.reviewloop.loop.LoopPolicy;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Delivers notifications from the outbox to a channel, at least once and with retries. */
@Component
record NotificationSender(OutboxStore outbox, Supplier<LoopPolicy.Limits> limits, Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(NotificationSender.class);
    /** With the default backoff, these attempts take about a day. */
    private static final int MAX_ATTEMPTS = 144;

    private static final Duration LEASE = Duration.ofMinutes(1);
    /** Caps Retry-After, so that one excessive value cannot disable a channel permanently. */
    private static final Duration MAX_RETRY_AFTER = Duration.ofDays(1);

    /** Attempts the next due delivery. Returns false if none is due. */
    boolean deliverNext(String name, NotificationChannel channel) {
        Instant now = clock.instant();
        OutboxStore.Delivery delivery =
                outbox.claimNextDelivery(name, now, now.plus(LEASE)).orElse(null);
        if (delivery == null) {
            return false;
        }
        try {
            channel.send(delivery.body());
        } catch (RuntimeException e) {
            recordFailure(name, delivery, NotificationDeliveryException.of(e));
            return true;
        }
        outbox.markDelivered(delivery, clock.instant());
        return true;
    }

    private void recordFailure(String name, OutboxStore.Delivery delivery, NotificationDeliveryException failure) {
        Instant now = clock.instant();
        failure.retryAfter()
                .map(wait -> Collections.min(List.of(wait, MAX_RETRY_AFTER)))
                .ifPresent(wait -> outbox.pauseChannel(name, now.plus(wait)));
        boolean willRetry = failure.isTemporary() && delivery.attempts() < MAX_ATTEMPTS;
        Instant retryAt = willRetry ? now.plus(limits.get().backoff().after(delivery.attempts())) : null;
        outbox.markFailed(delivery, String.valueOf(failure.getMessage()), retryAt);
        String next = willRetry ? "It will be sent again." : "Giving up.";
        log.warn(
                "Notification {} did not reach {}. {} {}", delivery.notificationId(), name, failure.getMessage(), next);
    }
}

package io.reviewloop.notification;

import io.reviewloop.platform.Backoff;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers notifications from the outbox to one channel, at least once and with retries. */
record NotificationSender(String name, NotificationChannel channel, OutboxStore outbox, Backoff backoff, Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(NotificationSender.class);
    /** With the default backoff, these attempts take about a day. */
    private static final int MAX_ATTEMPTS = 144;

    private static final Duration LEASE = Duration.ofMinutes(1);
    /** Caps Retry-After, so that one excessive value cannot disable a channel permanently. */
    private static final Duration MAX_RETRY_AFTER = Duration.ofDays(1);

    /** Attempts the next due delivery. Returns false if none is due. */
    boolean deliverNext() {
        Optional<OutboxStore.Delivery> due =
                outbox.claimNextDelivery(name, clock.instant(), clock.instant().plus(LEASE));
        due.ifPresent(this::deliver);
        return due.isPresent();
    }

    private void deliver(OutboxStore.Delivery delivery) {
        try {
            channel.send(delivery.body());
        } catch (NotificationDeliveryException failure) {
            recordFailure(delivery, failure);
            return;
        } catch (RuntimeException e) {
            // A retry would fail the same way. Omit the exception's message, which may quote the secret URL.
            recordFailure(
                    delivery,
                    NotificationDeliveryException.permanent(
                            "It could not be sent (%s).".formatted(e.getClass().getSimpleName())));
            return;
        }
        outbox.markDelivered(delivery, clock.instant());
    }

    private void recordFailure(OutboxStore.Delivery delivery, NotificationDeliveryException failure) {
        Instant now = clock.instant();
        failure.retryAfter()
                .ifPresent(
                        wait -> outbox.pauseChannel(name, now.plus(Collections.min(List.of(wait, MAX_RETRY_AFTER)))));
        boolean willRetry = failure.isTemporary() && delivery.attempts() < MAX_ATTEMPTS;
        outbox.markFailed(
                delivery,
                String.valueOf(failure.getMessage()),
                willRetry ? now.plus(backoff.after(delivery.attempts())) : null);
        log.warn(
                "Notification {} did not reach {}. {} {}",
                delivery.notificationId(),
                name,
                failure.getMessage(),
                willRetry ? "It will be sent again." : "Giving up.");
    }
}

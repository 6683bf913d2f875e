package io.reviewloop.notify;

import io.reviewloop.ledger.Outbox;
import io.reviewloop.model.Backoff;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries the outbox to one channel, at least once and with retries. */
record Courier(String name, Channel channel, Outbox outbox, Backoff backoff, Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(Courier.class);
    /** About a day, with the default back-off. */
    private static final int MOST_ATTEMPTS = 144;

    private static final Duration LEASE = Duration.ofMinutes(1);
    /** One absurd Retry-After must not silence a channel for good. */
    private static final Duration LONGEST_HOLD = Duration.ofDays(1);

    /** False if nothing is due. */
    boolean deliverNext() {
        Optional<Outbox.Delivery> due =
                outbox.take(name, clock.instant(), clock.instant().plus(LEASE));
        due.ifPresent(this::deliver);
        return due.isPresent();
    }

    private void deliver(Outbox.Delivery delivery) {
        try {
            channel.send(delivery.body());
        } catch (Undelivered failure) {
            failed(delivery, failure);
            return;
        } catch (RuntimeException e) {
            // It would fail the same way again. Its own message may quote the URL.
            failed(
                    delivery,
                    Undelivered.forGood(
                            "It could not be sent (%s).".formatted(e.getClass().getSimpleName())));
            return;
        }
        outbox.delivered(delivery, clock.instant());
    }

    private void failed(Outbox.Delivery delivery, Undelivered failure) {
        Instant now = clock.instant();
        failure.retryAfter()
                .ifPresent(wait -> outbox.hold(name, now.plus(Collections.min(List.of(wait, LONGEST_HOLD)))));
        boolean again = failure.isTemporary() && delivery.attempts() < MOST_ATTEMPTS;
        outbox.failed(
                delivery,
                String.valueOf(failure.getMessage()),
                again ? now.plus(backoff.after(delivery.attempts())) : null);
        log.warn(
                "Notification {} did not reach {}. {} {}",
                delivery.notificationId(),
                name,
                failure.getMessage(),
                again ? "It will be sent again." : "Giving up.");
    }
}

package io.reviewloop.notify;

import io.reviewloop.ledger.Outbox;
import io.reviewloop.model.Backoff;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries the outbox to one channel, at least once and with retries. */
public final class Courier {
    private static final Logger log = LoggerFactory.getLogger(Courier.class);
    /** About a day, with the default back-off. */
    private static final int MOST_ATTEMPTS = 144;

    private static final Duration LEASE = Duration.ofMinutes(1);

    private final Channel channel;
    private final Outbox outbox;
    private final Backoff backoff;
    private final Clock clock;

    public Courier(Channel channel, Outbox outbox, Backoff backoff, Clock clock) {
        this.channel = channel;
        this.outbox = outbox;
        this.backoff = backoff;
        this.clock = clock;
    }

    public void deliverDue() {
        while (!Thread.currentThread().isInterrupted()) {
            Optional<Outbox.Delivery> due =
                    outbox.take(channel.name(), clock.instant(), clock.instant().plus(LEASE));
            if (due.isEmpty()) {
                return;
            }
            deliver(due.get());
        }
    }

    private void deliver(Outbox.Delivery delivery) {
        try {
            channel.send(delivery.body());
            outbox.delivered(delivery, clock.instant());
        } catch (IOException e) {
            boolean again = delivery.attempts() < MOST_ATTEMPTS;
            outbox.failed(
                    delivery,
                    String.valueOf(e.getMessage()),
                    again ? clock.instant().plus(backoff.after(delivery.attempts())) : null);
            log.warn(
                    "Notification {} did not reach the {}: {}. {}",
                    delivery.notificationId(),
                    channel.name(),
                    e.getMessage(),
                    again ? "It will be sent again." : "Giving up.");
        }
    }
}

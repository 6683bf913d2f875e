package io.reviewloop.notification;

import java.time.Clock;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Runs each channel's due deliveries on its own thread, so that a channel that hangs delays nothing else. */
@Component
class NotificationDispatcher implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(NotificationDispatcher.class);
    /** While new settings are rolled out, another node may have a channel that this node does not know. */
    private static final Duration UNKNOWN_CHANNEL_TIMEOUT = Duration.ofHours(1);

    private final NotificationDestinations destinations;
    private final OutboxStore outbox;
    private final NotificationSender sender;
    private final Clock clock;
    private final Set<String> busyChannels = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads;

    NotificationDispatcher(
            NotificationDestinations destinations, OutboxStore outbox, NotificationSender sender, Clock clock) {
        this.destinations = destinations;
        this.outbox = outbox;
        this.sender = sender;
        this.clock = clock;
        var factory = new CustomizableThreadFactory("notification-");
        // A read from a mail server cannot be interrupted, and must not keep the process alive.
        factory.setDaemon(true);
        this.threads = Executors.newCachedThreadPool(factory);
    }

    /** Starts the due deliveries. It never waits for a channel, so it can share a thread with the loops' timers. */
    @Scheduled(fixedDelay = 250)
    void dispatch() {
        for (String name : outbox.findChannelsWithDueDeliveries(clock.instant())) {
            NotificationDestinations.Destination destination =
                    destinations.byName().get(name);
            if (destination == null) {
                outbox.abandon(name, clock.instant().minus(UNKNOWN_CHANNEL_TIMEOUT), "The channel is no longer set.");
            } else if (busyChannels.add(name)) {
                threads.execute(() -> deliverDue(name, destination.channel()));
            }
        }
    }

    private void deliverDue(String name, NotificationChannel channel) {
        try {
            boolean more = true;
            while (more && !threads.isShutdown()) {
                more = sender.deliverNext(name, channel);
            }
        } catch (RuntimeException e) {
            log.warn("The outbox failed for {}, and will be tried again: {}", name, e.toString());
        } finally {
            busyChannels.remove(name);
        }
    }

    /** Waits briefly for a delivery in progress to be recorded, or it would be sent again after the restart. */
    @Override
    public void close() {
        threads.shutdown();
        try {
            if (!threads.awaitTermination(3, TimeUnit.SECONDS)) {
                threads.shutdownNow();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

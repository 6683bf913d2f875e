package io.reviewloop.notify;

import io.reviewloop.ledger.Outbox;
import io.reviewloop.model.Backoff;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Gives each channel that has work a thread of its own, so that one that hangs delays nothing else. */
public final class Couriers implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Couriers.class);
    /** While settings are rolled out, a channel that this node lacks may be another node's. */
    private static final Duration UNCLAIMED = Duration.ofHours(1);

    private final Map<String, Channel> channels;
    private final Outbox outbox;
    private final Backoff backoff;
    private final Clock clock;
    private final Set<String> busy = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads;

    public Couriers(Map<String, Channel> channels, Outbox outbox, Backoff backoff, Clock clock) {
        this.channels = channels;
        this.outbox = outbox;
        this.backoff = backoff;
        this.clock = clock;
        var factory = new CustomizableThreadFactory("courier-");
        // A read from a mail server cannot be interrupted, and must not keep the process alive.
        factory.setDaemon(true);
        this.threads = Executors.newCachedThreadPool(factory);
    }

    /** It waits for no channel, so it can share a thread with the loops' timers. */
    public void dispatch() {
        for (String name : outbox.channelsWithWork(clock.instant())) {
            Channel channel = channels.get(name);
            if (channel == null) {
                outbox.abandon(name, clock.instant().minus(UNCLAIMED), "The channel is no longer set.");
            } else if (busy.add(name)) {
                threads.execute(() -> deliverDue(new Courier(name, channel, outbox, backoff, clock)));
            }
        }
    }

    private void deliverDue(Courier courier) {
        try {
            boolean more = true;
            while (more && !threads.isShutdown()) {
                more = courier.deliverNext();
            }
        } catch (RuntimeException e) {
            log.warn("The outbox failed for {}, and will be tried again: {}", courier.name(), e.toString());
        } finally {
            busy.remove(courier.name());
        }
    }

    /** A message that is on its way gets a moment to be recorded, or it would be sent again after the restart. */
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

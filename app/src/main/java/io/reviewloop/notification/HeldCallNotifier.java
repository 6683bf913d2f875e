package io.reviewloop.notification;

import io.reviewloop.guard.CallHeldEvent;
import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.GuardDenialStore;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.steps.LoopViewFactory;
import io.reviewloop.loop.store.LoopStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Notifies the channels once of each held call. */
@Component
record HeldCallNotifier(
        GuardDenialStore denialStore, LoopStore loops, OutboxStore outbox, LoopViewFactory views, Clock clock) {
    /** Each loop, or caller outside a loop, is limited, because a worker can produce endless variations of a call. */
    private static final int MAX_PER_HOUR = 5;

    /** Must be called in the transaction that stores the held call. */
    @EventListener
    void announce(CallHeldEvent event) {
        GuardDenial held = event.call();
        Instant now = clock.instant();
        int earlier = denialStore.lockAndCountAnnounced(held, now.minus(Duration.ofHours(1)));
        if (earlier >= MAX_PER_HOUR || !denialStore.markAnnounced(held.id(), now)) {
            return;
        }
        LoopView loop = Optional.ofNullable(held.loopId())
                .flatMap(loops::find)
                .map(views::of)
                .orElse(null);
        outbox.add(HeldCallNotification.of(UUID.randomUUID(), loop, held, earlier + 1 == MAX_PER_HOUR), now);
    }
}

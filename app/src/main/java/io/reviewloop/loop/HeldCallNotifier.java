package io.reviewloop.loop;

import io.reviewloop.ledger.Refusals;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.HeldCallNotification;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Refusal;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Component;

/**
 * Tells the channels of each held call once.
 *
 * @param views looked up late, since it needs the worker, which needs the guard
 */
@Component
record HeldCallNotifier(Refusals refusals, Store store, ObjectProvider<Views> views, Clock clock) {
    /** For each loop, and each caller outside loops. A worker can vary a call without end. */
    private static final int MOST_IN_AN_HOUR = 5;

    /** Runs in the transaction that holds the call. */
    void announce(Refusal held) {
        Instant now = clock.instant();
        int earlier = refusals.lockAndCountAnnounced(held, now.minus(Duration.ofHours(1)));
        if (earlier >= MOST_IN_AN_HOUR || !refusals.markAnnounced(held.id(), now)) {
            return;
        }
        LoopView loop = Optional.ofNullable(held.loopId())
                .flatMap(store.loops()::find)
                .map(found -> views.getObject().of(found))
                .orElse(null);
        store.outbox().add(HeldCallNotification.of(UUID.randomUUID(), loop, held, earlier + 1 == MOST_IN_AN_HOUR), now);
    }
}

package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.DeliveryView;
import io.reviewloop.model.Permission;
import io.reviewloop.model.Problem;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** What the doors can see of notifications, and do with them. */
@Service
public class NotificationService {
    private final Store store;
    private final Clock clock;

    NotificationService(Store store, Clock clock) {
        this.store = store;
        this.clock = clock;
    }

    /** The names of the channels that are set up. None holds a secret. */
    public List<String> channels(Requester who) {
        who.requireOperator(Permission.READ);
        return store.outbox().channels();
    }

    /** Newest first. A {@code beforeId} of 0 starts from the newest. */
    public List<DeliveryView> deliveries(Requester who, long beforeId, int limit) {
        return store.outbox().log(who.readable(), beforeId == 0 ? Long.MAX_VALUE : beforeId, limit);
    }

    /** Queues a message for every channel, whatever its route asks for. The delivery log shows how it fares. */
    public void sendTest(Requester who) {
        who.requireOperator(Permission.WRITE);
        if (channels(who).isEmpty()) {
            throw Problem.conflict(
                    "No notification channel is set. Set reviewloop.notify.slack.url, .teams.url, .email.to or .webhook.url, and start the service again.");
        }
        store.transactions().executeWithoutResult(transaction -> {
            store.outbox().addTest(UUID.randomUUID(), clock.instant());
            store.journal().add(null, who.did("Sent a test notification."));
        });
    }
}

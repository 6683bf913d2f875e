package io.reviewloop.notification;

import io.reviewloop.access.Requester;
import io.reviewloop.github.Permission;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Lists notification channels and deliveries, and sends test notifications. */
@Service
public record NotificationAdminService(LoopDatabase database, OutboxStore outbox, Clock clock) {

    /** The names contain no secrets. */
    public List<String> channels(Requester requester) {
        requester.requireOperator(Permission.READ);
        return outbox.channels();
    }

    public record FailingChannel(String name, String error) {}

    /** Lists the channels whose last message was given up. They stay silent until a person repairs them. */
    public List<FailingChannel> failingChannels(Requester requester) {
        return channels(requester).stream()
                .flatMap(name -> outbox.findLastFailure(name).map(error -> new FailingChannel(name, error)).stream())
                .toList();
    }

    /** Lists deliveries, newest first. A {@code beforeId} of 0 starts from the newest. */
    public List<NotificationDelivery> deliveries(Requester requester, long beforeId, int limit) {
        return outbox.listDeliveries(requester.readable(), beforeId == 0 ? Long.MAX_VALUE : beforeId, limit);
    }

    /** Queues a test message for every channel, ignoring route filters. The delivery log shows the result. */
    public void sendTest(Requester requester) {
        requester.requireOperator(Permission.WRITE);
        if (channels(requester).isEmpty()) {
            throw Problem.conflict(
                    "No notification channel is set. Set reviewloop.notify.slack.url, .teams.url, .email.to or .webhook.url, and start the service again.");
        }
        database.runInTransaction(() -> {
            outbox.addTest(UUID.randomUUID(), clock.instant());
            database.audit(null, requester.auditEvent("Sent a test notification."));
        });
    }
}

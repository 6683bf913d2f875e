package io.reviewloop.notification;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Notification;
import io.reviewloop.loop.NotificationQueue;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SimplePropertyRowMapper;
import org.springframework.stereotype.Component;

/** Stores notifications in the transaction that causes them, and tracks their delivery to each channel. */
@Component
record OutboxStore(SqlClient sql, NotificationDestinations destinations) implements NotificationQueue {

    /** A person is waiting for a test message, so its first attempt goes before others and ignores a channel's pause. */
    private static final String NEW_TEST = "(type = '%s' AND attempts = 0)".formatted(Notification.TEST);

    /** {@code attempts} includes the attempt that is about to be made. */
    record Delivery(long id, UUID notificationId, String body, int attempts) {}

    List<String> channels() {
        return List.copyOf(destinations.byName().keySet());
    }

    @Override
    public boolean add(Notification notification, String deduplicationKey, Instant now) {
        LoopView loop = requireNonNull(notification.loop());
        if (!insert(notification.id(), notification.type(), notification, loop.id(), deduplicationKey, now)) {
            return false;
        }
        route(notification.id(), notification.type(), loop.repository(), loop.author(), now);
        return true;
    }

    /** A call outside any loop has no author and may have no repository, so routes that filter on those miss it. */
    void add(HeldCallNotification held, Instant now) {
        LoopView loop = held.loop();
        Long loopId = loop == null ? null : loop.id();
        insert(held.id(), held.type(), held, loopId, held.call().id(), now);
        if (loop == null) {
            route(held.id(), held.type(), requireNonNullElse(held.call().repository(), ""), "", now);
        } else {
            route(held.id(), held.type(), loop.repository(), loop.author(), now);
        }
    }

    void addTest(UUID id, Instant now) {
        insert(id, Notification.TEST, new Notification(id, Notification.TEST, null), null, id.toString(), now);
        channels().forEach(channel -> addDelivery(id, channel, now));
    }

    private void route(UUID id, String type, String repository, String author, Instant now) {
        destinations.byName().forEach((channel, destination) -> {
            if (destination.filters().stream().anyMatch(each -> each.accepts(repository, author, type))) {
                addDelivery(id, channel, now);
            }
        });
    }

    private boolean insert(
            UUID id, String type, Record body, @Nullable Long loopId, String deduplicationKey, Instant now) {
        String statement =
                "INSERT INTO notification (id, loop_id, type, occasion, body, created_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING";
        return sql.prepare(statement, id, loopId, type, deduplicationKey, ResultRow.toJson(body), now)
                        .update()
                > 0;
    }

    private void addDelivery(UUID notificationId, String channel, Instant now) {
        String statement = "INSERT INTO delivery (notification_id, channel, due_at) VALUES (?, ?, ?)";
        sql.prepare(statement, notificationId, channel, now).update();
    }

    List<String> findChannelsWithDueDeliveries(Instant now) {
        return sql.prepare("SELECT DISTINCT channel FROM delivery WHERE due_at <= ?", now)
                .query(ResultRow.mapper(row -> row.text("channel")))
                .list();
    }

    /** Claims the channel's next due delivery. No other node can claim it before {@code leaseExpiry}. */
    Optional<Delivery> claimNextDelivery(String channel, Instant now, Instant leaseExpiry) {
        return sql.prepare("""
                UPDATE delivery SET due_at = ?, attempts = attempts + 1
                FROM notification
                WHERE notification.id = notification_id
                  AND delivery.id = (
                    SELECT delivery.id FROM delivery JOIN notification ON notification.id = notification_id
                    WHERE channel = ? AND due_at <= ?
                      AND (%1$s OR NOT EXISTS (SELECT FROM channel_hold WHERE channel = ? AND held_until > ?))
                    ORDER BY %1$s DESC, delivery.id LIMIT 1 FOR UPDATE OF delivery SKIP LOCKED)
                RETURNING delivery.id, notification_id, body, attempts""".formatted(NEW_TEST), leaseExpiry, channel, now, channel, now)
                .query(new SimplePropertyRowMapper<>(Delivery.class))
                .optional();
    }

    void markDelivered(Delivery delivery, Instant now) {
        sql.prepare("UPDATE delivery SET due_at = NULL, delivered_at = ? WHERE id = ?", now, delivery.id())
                .update();
    }

    /** Gives up if {@code retryAt} is null. A node whose lease has expired cannot overwrite another's result. */
    void markFailed(Delivery delivery, String error, @Nullable Instant retryAt) {
        String statement =
                "UPDATE delivery SET due_at = ?, last_error = ? WHERE id = ? AND attempts = ? AND delivered_at IS NULL";
        sql.prepare(statement, retryAt, error, delivery.id(), delivery.attempts())
                .update();
    }

    /** Prevents the channel's deliveries from being claimed before {@code until}. */
    void pauseChannel(String channel, Instant until) {
        sql.prepare("""
                INSERT INTO channel_hold (channel, held_until) VALUES (?, ?)
                ON CONFLICT (channel) DO UPDATE SET held_until = GREATEST(channel_hold.held_until, excluded.held_until)""", channel, until).update();
    }

    /** Gives up the channel's deliveries that were due at or before {@code dueBy}. */
    void abandon(String channel, Instant dueBy, String error) {
        String statement = "UPDATE delivery SET due_at = NULL, last_error = ? WHERE channel = ? AND due_at <= ?";
        sql.prepare(statement, error, channel, dueBy).update();
    }

    /** Returns the error of the channel's last finished delivery, if that was given up. */
    Optional<String> findLastFailure(String channel) {
        return sql.prepare("""
                SELECT last_error FROM (SELECT * FROM delivery WHERE channel = ? AND due_at IS NULL ORDER BY id DESC LIMIT 1) AS latest
                WHERE delivered_at IS NULL""", channel).query(String.class).optional();
    }

    /** Lists deliveries, newest first. */
    List<NotificationDelivery> listDeliveries(VisibleRepositories visible, long beforeId, int limit) {
        return sql.prepare("""
                SELECT delivery.id, type, loop_id, channel, attempts, last_error, notification.created_at,
                       loop.owner || '/' || loop.name || '#' || loop.number AS pull_request,
                       CASE WHEN delivered_at IS NOT NULL THEN 'DELIVERED' WHEN delivery.due_at IS NULL THEN 'FAILED' ELSE 'PENDING' END AS state,
                       CASE WHEN %s THEN delivery.due_at WHEN delivery.due_at IS NOT NULL THEN GREATEST(delivery.due_at, held_until) END AS next_attempt_at
                FROM delivery JOIN notification ON notification.id = notification_id LEFT JOIN channel_hold USING (channel)
                    LEFT JOIN loop ON loop.id = loop_id
                WHERE %s AND delivery.id < ? ORDER BY delivery.id DESC LIMIT ?""".formatted(NEW_TEST, VisibilitySql.LOOP_ID), visible, beforeId, limit)
                .query(new SimplePropertyRowMapper<>(NotificationDelivery.class))
                .list();
    }
}

package io.reviewloop.ledger;

import io.reviewloop.model.Notification;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Notifications, stored in the transaction that gives rise to them, and their delivery to each channel. */
@Component
public class Outbox {
    /** The names of the channels that are set up. */
    public record Channels(List<String> names) {}

    /** {@code attempts} includes the one that is about to be made. */
    public record Delivery(long id, UUID notificationId, String body, int attempts) {}

    private final Sql sql;
    private final Channels channels;

    Outbox(Sql sql, Channels channels) {
        this.sql = sql;
        this.channels = channels;
    }

    /** False if this loop has had a notification of that type for that occasion. */
    public boolean add(Notification notification, String occasion, Instant now) {
        int added = sql.of(
                        "INSERT INTO notification (id, loop_id, type, occasion, body, created_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        notification.id(),
                        notification.loop().id(),
                        notification.type(),
                        occasion,
                        Row.JSON.writeValueAsString(notification),
                        now)
                .update();
        if (added == 0) {
            return false;
        }
        for (String channel : channels.names()) {
            sql.of(
                            "INSERT INTO delivery (notification_id, channel, due_at) VALUES (?, ?, ?)",
                            notification.id(),
                            channel,
                            now)
                    .update();
        }
        return true;
    }

    /** The oldest due delivery. No other node takes it before {@code lease}. */
    public Optional<Delivery> take(String channel, Instant now, Instant lease) {
        return sql.of("""
                UPDATE delivery SET due_at = ?, attempts = attempts + 1
                FROM notification
                WHERE notification.id = notification_id
                  AND delivery.id = (SELECT id FROM delivery WHERE channel = ? AND due_at <= ? ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
                RETURNING delivery.id, notification_id, body, attempts""", lease, channel, now)
                .query(Row.as(row -> new Delivery(
                        row.id("id"),
                        UUID.fromString(row.text("notification_id")),
                        row.text("body"),
                        row.number("attempts"))))
                .optional();
    }

    public void delivered(Delivery delivery, Instant now) {
        sql.of("UPDATE delivery SET due_at = NULL, delivered_at = ? WHERE id = ?", now, delivery.id())
                .update();
    }

    /** With no {@code retryAt}, it is given up. */
    public void failed(Delivery delivery, String error, @Nullable Instant retryAt) {
        sql.of("UPDATE delivery SET due_at = ?, last_error = ? WHERE id = ?", retryAt, error, delivery.id())
                .update();
    }
}

package io.reviewloop.ledger;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Audience;
import io.reviewloop.model.DeliveryView;
import io.reviewloop.model.HeldCallNotification;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Notification;
import io.reviewloop.model.Visibility;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Notifications, stored in the transaction that gives rise to them, and their delivery to each channel. */
@Component
public class Outbox {
    /** The channels that are set up, by name. Each gets what any of its audiences wants. */
    public record Channels(Map<String, List<Audience>> audiences) {}

    /** {@code attempts} includes the one that is about to be made. */
    public record Delivery(long id, UUID notificationId, String body, int attempts) {}

    private final Sql sql;
    private final Channels channels;

    Outbox(Sql sql, Channels channels) {
        this.sql = sql;
        this.channels = channels;
    }

    public List<String> channels() {
        return List.copyOf(channels.audiences().keySet());
    }

    /** False if this loop has had a notification of that type for that occasion. */
    public boolean add(Notification notification, String occasion, Instant now) {
        LoopView loop = requireNonNull(notification.loop());
        if (!insert(notification.id(), notification.type(), notification, loop.id(), occasion, now)) {
            return false;
        }
        route(notification.id(), notification.type(), loop.repository(), loop.author(), now);
        return true;
    }

    /** A call outside any loop has no author, and perhaps no repository, so a route that names those does not get it. */
    public void add(HeldCallNotification held, Instant now) {
        LoopView loop = held.loop();
        insert(
                held.id(),
                held.type(),
                held,
                loop == null ? null : loop.id(),
                held.call().id(),
                now);
        if (loop == null) {
            route(held.id(), held.type(), requireNonNullElse(held.call().repository(), ""), "", now);
        } else {
            route(held.id(), held.type(), loop.repository(), loop.author(), now);
        }
    }

    public void addTest(UUID id, Instant now) {
        insert(id, Notification.TEST, new Notification(id, Notification.TEST, null), null, id.toString(), now);
        channels().forEach(channel -> address(id, channel, now));
    }

    private void route(UUID id, String type, String repository, String author, Instant now) {
        channels.audiences().forEach((channel, audiences) -> {
            if (audiences.stream().anyMatch(each -> each.wants(repository, author, type))) {
                address(id, channel, now);
            }
        });
    }

    private boolean insert(UUID id, String type, Record body, @Nullable Long loopId, String occasion, Instant now) {
        int added = sql.of(
                        "INSERT INTO notification (id, loop_id, type, occasion, body, created_at) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
                        id,
                        loopId,
                        type,
                        occasion,
                        Row.toJson(body),
                        now)
                .update();
        return added > 0;
    }

    private void address(UUID notificationId, String channel, Instant now) {
        sql.of("INSERT INTO delivery (notification_id, channel, due_at) VALUES (?, ?, ?)", notificationId, channel, now)
                .update();
    }

    public List<String> channelsWithWork(Instant now) {
        return sql.of("SELECT DISTINCT channel FROM delivery WHERE due_at <= ?", now)
                .query(Row.as(row -> row.text("channel")))
                .list();
    }

    /** The oldest due delivery. No other node takes it before {@code lease}. */
    public Optional<Delivery> take(String channel, Instant now, Instant lease) {
        return sql.of("""
                UPDATE delivery SET due_at = ?, attempts = attempts + 1
                FROM notification
                WHERE notification.id = notification_id
                  AND NOT EXISTS (SELECT FROM channel_hold WHERE channel = ? AND held_until > ?)
                  AND delivery.id = (SELECT id FROM delivery WHERE channel = ? AND due_at <= ? ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
                RETURNING delivery.id, notification_id, body, attempts""", lease, channel, now, channel, now)
                .query(Row.as(row -> new Delivery(
                        row.id("id"), row.uuid("notification_id"), row.text("body"), row.number("attempts"))))
                .optional();
    }

    public void delivered(Delivery delivery, Instant now) {
        sql.of("UPDATE delivery SET due_at = NULL, delivered_at = ? WHERE id = ?", now, delivery.id())
                .update();
    }

    /** With no {@code retryAt}, it is given up. A node whose lease ran out cannot undo what another has recorded. */
    public void failed(Delivery delivery, String error, @Nullable Instant retryAt) {
        sql.of(
                        "UPDATE delivery SET due_at = ?, last_error = ? WHERE id = ? AND attempts = ? AND delivered_at IS NULL",
                        retryAt,
                        error,
                        delivery.id(),
                        delivery.attempts())
                .update();
    }

    /** Nothing is taken for the channel before {@code until}. */
    public void hold(String channel, Instant until) {
        sql.of("""
                INSERT INTO channel_hold (channel, held_until) VALUES (?, ?)
                ON CONFLICT (channel) DO UPDATE SET held_until = GREATEST(channel_hold.held_until, excluded.held_until)""", channel, until).update();
    }

    /** Gives up what has been due for the channel since {@code dueBy} or longer. */
    public void abandon(String channel, Instant dueBy, String error) {
        sql.of(
                        "UPDATE delivery SET due_at = NULL, last_error = ? WHERE channel = ? AND due_at <= ?",
                        error,
                        channel,
                        dueBy)
                .update();
    }

    /** Newest first. */
    public List<DeliveryView> log(Visibility visible, long beforeId, int limit) {
        return sql.of("""
                SELECT delivery.id, type, loop_id, channel, attempts, last_error, created_at,
                       CASE WHEN delivered_at IS NOT NULL THEN 'DELIVERED' WHEN due_at IS NULL THEN 'FAILED' ELSE 'PENDING' END AS state,
                       CASE WHEN due_at IS NOT NULL THEN GREATEST(due_at, held_until) END AS next_attempt_at
                FROM delivery JOIN notification ON notification.id = notification_id LEFT JOIN channel_hold USING (channel)
                WHERE %s AND delivery.id < ? ORDER BY delivery.id DESC LIMIT ?""".formatted(Visible.LOOP_ID), visible, beforeId, limit)
                .query(Row.as(row -> new DeliveryView(
                        row.id("id"),
                        row.text("type"),
                        row.orNull("loop_id", Long.class),
                        row.text("channel"),
                        row.constant("state", DeliveryView.State.class),
                        row.number("attempts"),
                        row.textOrNull("last_error"),
                        row.instant("created_at"),
                        row.instantOrNull("next_attempt_at"))))
                .list();
    }
}

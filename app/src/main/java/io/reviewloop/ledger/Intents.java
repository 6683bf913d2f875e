package io.reviewloop.ledger;

import io.reviewloop.model.Intent;
import io.reviewloop.model.UnseenWrite;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Every write to GitHub, recorded before it is sent and settled once its outcome is known. */
@Component
public class Intents {
    private final Sql sql;

    Intents(Sql sql) {
        this.sql = sql;
    }

    /** The write is unseen from the start, because its node may die before it can record an outcome. */
    public long add(long loopId, Intent intent, String subject) {
        return sql.of(
                        "INSERT INTO intent (loop_id, kind, subject, recorded_at, in_flight_until, unseen) VALUES (?, ?, ?, ?, ?, true) RETURNING id",
                        loopId,
                        intent.kind(),
                        subject,
                        intent.at(),
                        intent.inFlightUntil())
                .query(Long.class)
                .single();
    }

    /** The write did not happen. */
    public void settle(long id) {
        sql.of("UPDATE intent SET settled = true, unseen = false WHERE id = ?", id)
                .update();
    }

    public void markDone(long id) {
        sql.of("UPDATE intent SET settled = true, unseen = true WHERE id = ?", id)
                .update();
    }

    /** Oldest first. */
    public List<UnseenWrite> unseenSince(long loopId, Instant since) {
        return sql.of(
                        "SELECT * FROM intent WHERE loop_id = ? AND unseen AND recorded_at > ? ORDER BY id",
                        loopId,
                        since)
                .query(Row.as(row -> new UnseenWrite(
                        row.id("id"),
                        row.constant("kind", Intent.Kind.class),
                        row.text("subject"),
                        row.instant("recorded_at"),
                        row.flag("settled"))))
                .list();
    }

    public void markSeen(List<UnseenWrite> writes) {
        sql.of(
                        "UPDATE intent SET unseen = false WHERE id = ANY (?)",
                        writes.stream().mapToLong(UnseenWrite::id).toArray())
                .update();
    }

    /** The call has ended with no answer. It may have taken effect, but can no longer be sent. */
    public void markUnanswered(long id) {
        sql.of("UPDATE intent SET in_flight_until = NULL, unseen = true WHERE id = ?", id)
                .update();
    }

    /** The branch has been looked at since. */
    public void settlePushes(long loopId) {
        sql.of("UPDATE intent SET settled = true WHERE loop_id = ? AND kind = 'PUSH' AND NOT settled", loopId)
                .update();
    }

    /** The last write, if its outcome is unknown. A push stays so until it is looked for, whatever is written after it. */
    Optional<Intent> open(long loopId) {
        return sql.of("""
                SELECT *, bool_or(kind = 'PUSH') OVER () AS push_unsettled FROM intent
                WHERE NOT settled AND id IN ((SELECT max(id) FROM intent WHERE loop_id = ?),
                    (SELECT max(id) FROM intent WHERE loop_id = ? AND kind = 'PUSH'))
                ORDER BY id DESC LIMIT 1""", loopId, loopId)
                .query(Row.as(row -> new Intent(
                        row.constant("kind", Intent.Kind.class),
                        row.instant("recorded_at"),
                        row.flag("push_unsettled"),
                        row.instantOrNull("in_flight_until"))))
                .optional();
    }
}

package io.reviewloop.loop.store;

import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.UnseenWrite;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Stores intents. Each write to GitHub is recorded before it is sent, and is settled once its outcome is known. */
@Component
public record IntentStore(SqlClient sql) {

    /** An intent is unseen from the start, because the node may crash before it can record an outcome. */
    public long add(long loopId, WriteIntent intent, String subject) {
        return sql.prepare(
                        "INSERT INTO intent (loop_id, kind, subject, recorded_at, in_flight_until, unseen) VALUES (?, ?, ?, ?, ?, true) RETURNING id",
                        loopId,
                        intent.kind(),
                        subject,
                        intent.at(),
                        intent.inFlightUntil())
                .query(Long.class)
                .single();
    }

    public void markNotApplied(long id) {
        sql.prepare("UPDATE intent SET settled = true, unseen = false WHERE id = ?", id)
                .update();
    }

    public void markDone(long id) {
        sql.prepare("UPDATE intent SET settled = true, unseen = true WHERE id = ?", id)
                .update();
    }

    /** Lists the writes that no snapshot has shown yet, oldest first. */
    public List<UnseenWrite> findUnseenSince(long loopId, Instant since) {
        return sql.prepare(
                        "SELECT * FROM intent WHERE loop_id = ? AND unseen AND recorded_at > ? ORDER BY id",
                        loopId,
                        since)
                .query(ResultRow.mapper(row -> new UnseenWrite(
                        row.id("id"),
                        row.enumValue("kind", WriteIntent.Kind.class),
                        row.text("subject"),
                        row.instant("recorded_at"),
                        row.booleanValue("settled"))))
                .list();
    }

    public void markSeen(List<UnseenWrite> writes) {
        sql.prepare(
                        "UPDATE intent SET unseen = false WHERE id = ANY (?)",
                        writes.stream().mapToLong(UnseenWrite::id).toArray())
                .update();
    }

    /** Records that the write got no response. It may have taken effect, but it is no longer in flight. */
    public void markUnanswered(long id) {
        sql.prepare("UPDATE intent SET in_flight_until = NULL, unseen = true WHERE id = ?", id)
                .update();
    }

    /** Settles the loop's push intents. Called once the branch has been read after those pushes. */
    public void settlePushes(long loopId) {
        sql.prepare("UPDATE intent SET settled = true WHERE loop_id = ? AND kind = 'PUSH' AND NOT settled", loopId)
                .update();
    }

    /** Finds the last write, if its outcome is unknown. A push stays open until the branch was checked for it. */
    static Query<WriteIntent> openOfLoop(long loopId) {
        return Query.of(
                """
                SELECT *, bool_or(kind = 'PUSH') OVER () AS push_unsettled FROM intent
                WHERE NOT settled AND id IN ((SELECT max(id) FROM intent WHERE loop_id = ?),
                    (SELECT max(id) FROM intent WHERE loop_id = ? AND kind = 'PUSH'))
                ORDER BY id DESC LIMIT 1""",
                row -> new WriteIntent(
                        row.enumValue("kind", WriteIntent.Kind.class),
                        row.instant("recorded_at"),
                        row.booleanValue("push_unsettled"),
                        row.instantOrNull("in_flight_until")),
                loopId,
                loopId);
    }
}

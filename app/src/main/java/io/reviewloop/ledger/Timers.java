package io.reviewloop.ledger;

import io.reviewloop.model.Watched;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** When each loop is next looked at. */
@Component
public class Timers {
    private static final String RUNNING = "state IN ('ACTIVE', 'BLOCKED', 'AWAITING_APPROVAL')";
    private static final String RESTING = "(watch <> 'NONE' AND mode <> 'DRY_RUN')";
    static final String ALIVE = "(%s OR %s)".formatted(RUNNING, RESTING);

    private final Sql sql;

    Timers(Sql sql) {
        this.sql = sql;
    }

    /** With null, only the probe or a person wakes the loop. */
    public void setDue(long loopId, @Nullable Instant at) {
        sql.of("UPDATE loop SET due_at = ?, look_at = NULL WHERE id = ?", at, loopId)
                .update();
    }

    /** The probe wakes the loop then, or as soon afterwards as the budget allows. */
    public void askForLook(long loopId, Instant at) {
        sql.of("UPDATE loop SET due_at = NULL, look_at = ? WHERE id = ?", at, loopId)
                .update();
    }

    public void backOff(long loopId, Instant until) {
        sql.of("UPDATE loop SET due_at = ?, not_before = ? WHERE id = ?", until, until, loopId)
                .update();
    }

    /** Each due loop goes to one caller, and is due again at {@code lease} in case that caller dies. */
    public List<Long> takeDue(Instant now, Instant lease) {
        return sql.of("""
                UPDATE loop SET due_at = ?
                WHERE id IN (SELECT id FROM loop WHERE %s AND due_at <= ? FOR NO KEY UPDATE SKIP LOCKED)
                RETURNING id""".formatted(ALIVE), lease, now)
                .query(Row.as(row -> row.id("id")))
                .list();
    }

    /** The running loops, and those at rest that follow their pull request or last changed after {@code since}. */
    public List<Watched> watched(Instant since) {
        return sql.of("""
                        SELECT id, node_id, owner, pulse, look_points, look_at, passed_at, GREATEST(passed_at, probed_at) AS probed_at,
                               CASE WHEN phase = 'WAITING_FOR_REVIEW' THEN 'EXPECTS_REVIEW' WHEN %s THEN 'RUNNING' ELSE 'RESTING' END AS need
                        FROM loop LEFT JOIN probe ON loop_id = id
                        WHERE passed_at IS NOT NULL AND not_before IS NULL AND (%s OR %s AND (follow OR updated_at > ?))""".formatted(RUNNING, RUNNING, RESTING), since)
                .query(Row.as(row -> new Watched(
                        row.id("id"),
                        row.nodeId("node_id"),
                        row.text("owner"),
                        row.constant("need", Watched.Need.class),
                        row.textOrNull("pulse"),
                        row.number("look_points"),
                        row.instantOrNull("look_at"),
                        row.instant("passed_at"),
                        row.instant("probed_at"))))
                .list();
    }

    public void markProbed(List<Watched> loops, Instant now) {
        sql.of("""
                        INSERT INTO probe SELECT id, ? FROM loop WHERE id = ANY (?)
                        ON CONFLICT (loop_id) DO UPDATE SET probed_at = excluded.probed_at""", now, loops.stream().mapToLong(Watched::loopId).toArray()).update();
    }

    /** Unless a pass has stored the one that it acted on, or is about to: the probe waits for no loop. */
    public void replacePulse(Watched loop, @Nullable String pulse) {
        sql.of("""
                        UPDATE loop SET pulse = ?
                        WHERE id = (SELECT id FROM loop WHERE id = ? AND pulse IS NOT DISTINCT FROM ? FOR NO KEY UPDATE SKIP LOCKED)""", pulse, loop.loopId(), loop.pulse()).update();
    }

    /** Of the snapshot that a pass has just taken. */
    public void noteLook(long loopId, String pulse, int points) {
        sql.of(
                        "UPDATE loop SET pulse = ?, look_points = ? WHERE id = ? AND (pulse, look_points) IS DISTINCT FROM (?, ?)",
                        pulse,
                        points,
                        loopId,
                        pulse,
                        points)
                .update();
    }

    public int pointsOfLook(long loopId) {
        return sql.of("SELECT look_points FROM loop WHERE id = ?", loopId)
                .query(Integer.class)
                .single();
    }

    /** Has a pass bring the status comment of a paused or stopped loop up to date. */
    public void oweLastEdit(long loopId, Instant now) {
        sql.of("UPDATE loop SET last_edit_owed = true, due_at = ? WHERE id = ?", now, loopId)
                .update();
    }

    public boolean owesLastEdit(long loopId) {
        return sql.of("SELECT last_edit_owed FROM loop WHERE id = ?", loopId)
                .query(Boolean.class)
                .single();
    }

    public void clearLastEdit(long loopId) {
        sql.of("UPDATE loop SET last_edit_owed = false WHERE id = ?", loopId).update();
    }
}

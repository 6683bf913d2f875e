package io.reviewloop.loop.store;

import static java.util.stream.Collectors.joining;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.PolledLoop;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Instant;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores when each loop's next pass is due, and its polling state. */
@Component
public record LoopScheduleStore(SqlClient sql) {
    static final String RUNNING = stateIs(LoopState::isRunning);
    static final String MONITORED = "(watch <> 'NONE' AND mode <> 'DRY_RUN')";
    public static final String RUNNING_OR_MONITORED = "(%s OR %s)".formatted(RUNNING, MONITORED);

    /** Returns an SQL condition on a loop's state. */
    static String stateIs(Predicate<LoopState> test) {
        return Stream.of(LoopState.values())
                .filter(test)
                .map(LoopState::name)
                .collect(joining("', '", "state IN ('", "')"));
    }

    /** Sets when the next pass is due. If {@code at} is null, only polling or a person wakes the loop. */
    public void setDue(long loopId, @Nullable Instant at) {
        sql.prepare("UPDATE loop SET due_at = ?, look_at = NULL WHERE id = ?", at, loopId)
                .update();
    }

    /** Whether a pass is running or due. */
    public boolean hasPassAhead(long loopId) {
        return sql.prepare(
                        "SELECT unfinished_passes > 0 OR (due_at IS NOT NULL AND %s) FROM loop WHERE id = ?"
                                .formatted(RUNNING_OR_MONITORED),
                        loopId)
                .query(Boolean.class)
                .single();
    }

    /** Asks polling to wake the loop at the given time, or as soon afterwards as the rate limit allows. */
    public void requestPassAt(long loopId, Instant at) {
        sql.prepare("UPDATE loop SET due_at = NULL, look_at = ? WHERE id = ?", at, loopId)
                .update();
    }

    public void backOff(long loopId, Instant until) {
        sql.prepare("UPDATE loop SET due_at = ?, not_before = ? WHERE id = ?", until, until, loopId)
                .update();
    }

    /** Each due loop goes to one caller, and is due again at {@code leaseExpiry} in case that caller crashes. */
    public List<Long> claimDue(Instant now, Instant leaseExpiry) {
        return sql.prepare("""
                UPDATE loop SET due_at = ?
                WHERE id IN (SELECT id FROM loop WHERE %s AND due_at <= ? FOR NO KEY UPDATE SKIP LOCKED)
                RETURNING id""".formatted(RUNNING_OR_MONITORED), leaseExpiry, now)
                .query(ResultRow.mapper(row -> row.id("id")))
                .list();
    }

    /** Only the metric for the age of the probe reads this time. */
    public void markProbed(List<PolledLoop> loops, Instant now) {
        sql.prepare("""
                        INSERT INTO probe SELECT id, ? FROM loop WHERE id = ANY (?)
                        ON CONFLICT (loop_id) DO UPDATE SET probed_at = excluded.probed_at""", now, loops.stream().mapToLong(PolledLoop::loopId).toArray())
                .update();
    }

    /** Does nothing if a pass has stored a newer fingerprint or has locked the row, because polling never waits. */
    public void replaceFingerprint(PolledLoop loop, @Nullable String fingerprint) {
        sql.prepare("""
                        UPDATE loop SET pulse = ?
                        WHERE id = (SELECT id FROM loop WHERE id = ? AND pulse IS NOT DISTINCT FROM ? FOR NO KEY UPDATE SKIP LOCKED)""", fingerprint, loop.loopId(), loop.fingerprint()).update();
    }

    /**
     * {@code activity} is a digest of pushes and people's comments, and a dismissed loop is shown again if it has changed.
     * The commit does not wait for the disk, because the next snapshot would store the same.
     */
    public void recordSnapshot(long loopId, String fingerprint, int points, String activity, Instant now) {
        Query<Long> update = Query.of("""
                UPDATE loop SET pulse = seen.pulse, look_points = seen.points, activity = seen.activity,
                    dismissed = dismissed AND (loop.activity <> seen.activity) IS NOT TRUE,
                    updated_at = CASE WHEN dismissed AND loop.activity <> seen.activity THEN seen.at ELSE updated_at END
                FROM (VALUES (?, ?, ?, ?)) AS seen (pulse, points, activity, at)
                WHERE id = ? AND (loop.pulse, look_points, loop.activity) IS DISTINCT FROM (seen.pulse, seen.points, seen.activity)
                RETURNING id""", row -> row.id("id"), fingerprint, points, activity, now, loopId);
        sql.queryTogether(Query.ASYNCHRONOUS_COMMIT, update);
    }

    public int getSnapshotCost(long loopId) {
        return sql.prepare("SELECT look_points FROM loop WHERE id = ?", loopId)
                .query(Integer.class)
                .single();
    }

    /** Schedules a pass that updates the status comment of a paused or stopped loop. */
    public void scheduleFinalStatusEdit(long loopId, Instant now) {
        sql.prepare("UPDATE loop SET last_edit_owed = true, due_at = ? WHERE id = ?", now, loopId)
                .update();
    }

    public boolean isFinalStatusEditPending(long loopId) {
        return sql.prepare("SELECT last_edit_owed FROM loop WHERE id = ?", loopId)
                .query(Boolean.class)
                .single();
    }

    public void clearFinalStatusEdit(long loopId) {
        sql.prepare("UPDATE loop SET last_edit_owed = false WHERE id = ?", loopId)
                .update();
    }
}

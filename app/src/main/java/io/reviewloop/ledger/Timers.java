package io.reviewloop.ledger;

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

    /** {@code pulse} is what the probe saw last. */
    public record Watched(
            long loopId, String nodeId, @Nullable String pulse, Instant passedAt) {}

    private final Sql sql;

    Timers(Sql sql) {
        this.sql = sql;
    }

    /** With null, only the probe or a person wakes the loop. */
    public void setDue(long loopId, @Nullable Instant at) {
        sql.of("UPDATE loop SET due_at = ? WHERE id = ?", at, loopId).update();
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

    public List<Watched> running() {
        return watched(RUNNING);
    }

    /** Those that are paused or have ended, and that follow their pull request or last changed after {@code since}. */
    public List<Watched> resting(Instant since, long afterId, int limit) {
        return watched(
                RESTING + " AND (follow OR updated_at > ?) AND id > ? ORDER BY id LIMIT ?", since, afterId, limit);
    }

    private List<Watched> watched(String condition, Object... parameters) {
        return sql.of(
                        "SELECT id, node_id, pulse, passed_at FROM loop WHERE passed_at IS NOT NULL AND not_before IS NULL AND "
                                + condition,
                        parameters)
                .query(Row.as(row -> new Watched(
                        row.id("id"), row.text("node_id"), row.textOrNull("pulse"), row.instant("passed_at"))))
                .list();
    }

    public void setPulse(long loopId, @Nullable String pulse) {
        sql.of("UPDATE loop SET pulse = ? WHERE id = ?", pulse, loopId).update();
    }
}

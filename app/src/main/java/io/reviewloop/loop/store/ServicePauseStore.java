package io.reviewloop.loop.store;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Stores whether an operator has paused all loops. */
@Component
public record ServicePauseStore(SqlClient sql) {
    /** Returns false if all loops are paused already. */
    public boolean start(String actor, Instant now) {
        return sql.prepare(
                                "INSERT INTO service_pause (paused_by, paused_at) VALUES (?, ?) ON CONFLICT DO NOTHING",
                                actor,
                                now)
                        .update()
                == 1;
    }

    /** Returns false if there was no pause. */
    public boolean end(Instant now) {
        return sql.prepare("UPDATE service_pause SET resumed_at = ? WHERE resumed_at IS NULL", now)
                        .update()
                == 1;
    }

    public boolean isPaused() {
        return sql.prepare("SELECT EXISTS (SELECT FROM service_pause WHERE resumed_at IS NULL)")
                .query(Boolean.class)
                .single();
    }

    /**
     * Returns who has paused all loops, if anyone has. The pause cannot end before the caller's transaction does, so
     * whoever ends it sees each loop that the caller pauses.
     */
    public Optional<String> lockCurrent() {
        return sql.prepare("SELECT paused_by FROM service_pause WHERE resumed_at IS NULL FOR SHARE")
                .query(ResultRow.mapper(row -> row.text("paused_by")))
                .optional();
    }

    /** Lists the running loops. Those that are spending right now come first. */
    public List<Long> findLoopsToPause() {
        return sql.prepare("SELECT id FROM loop WHERE %s ORDER BY phase IN ('TRIAGING', 'FIXING', 'RECAPPING') DESC, id"
                        .formatted(LoopScheduleStore.stateIs(LoopState::isRunning)))
                .query(ResultRow.mapper(row -> row.id("id")))
                .list();
    }

    public List<Long> findLoopsToResume() {
        return sql.prepare(
                        "SELECT id FROM loop WHERE state = 'PAUSED' AND cause ->> 'type' = ? ORDER BY id",
                        Cause.wireNameOf(Cause.AllPaused.class))
                .query(ResultRow.mapper(row -> row.id("id")))
                .list();
    }
}

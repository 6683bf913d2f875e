package io.reviewloop.loop.store;

import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.database.SqlClient;
import java.time.Instant;
import org.springframework.stereotype.Component;

/** Deletes the large data of ended loops. Findings, decisions, patches and the audit record are always kept. */
@Component
public record LogRetentionStore(SqlClient sql) {
    private static final String REMOVED_NOTICE = "(This log was removed after reviewloop.keep.logs.)";

    private static final String LOOP_ENDED_BEFORE = "loop_id IN (SELECT id FROM loop WHERE %s AND updated_at < ?)"
            .formatted(LoopScheduleStore.stateIs(LoopState::hasEnded));

    public void removeBefore(Instant time) {

        sql.prepare(
                        "UPDATE change SET verify_log = ? WHERE verify_log NOT IN ('', ?) AND " + LOOP_ENDED_BEFORE,
                        REMOVED_NOTICE,
                        REMOVED_NOTICE,
                        time)
                .update();
        sql.prepare(
                        "UPDATE finding SET log = ? WHERE log <> ? AND answered_at IS NOT NULL AND "
                                + LOOP_ENDED_BEFORE,
                        REMOVED_NOTICE,
                        REMOVED_NOTICE,
                        time)
                .update();
        sql.prepare(
                        "UPDATE build_log SET log = ? WHERE log <> ? AND " + LOOP_ENDED_BEFORE,
                        REMOVED_NOTICE,
                        REMOVED_NOTICE,
                        time)
                .update();
        sql.prepare(
                        "UPDATE change SET verification = jsonb_set(verification, '{logs}', '[]') WHERE verification -> 'logs' <> '[]' AND "
                                + LOOP_ENDED_BEFORE,
                        time)
                .update();
        sql.prepare("DELETE FROM fixer_result WHERE " + LOOP_ENDED_BEFORE, time).update();
        sql.prepare("DELETE FROM worker_failure WHERE " + LOOP_ENDED_BEFORE, time)
                .update();
        // Keep the last intent of each kind. Otherwise an earlier intent whose response was lost would be treated as
        // the last.
        sql.prepare(
                        "DELETE FROM intent old WHERE settled AND id < (SELECT max(id) FROM intent WHERE loop_id = old.loop_id AND kind = old.kind) AND "
                                + LOOP_ENDED_BEFORE,
                        time)
                .update();
        sql.prepare(
                        "DELETE FROM delivery USING notification WHERE notification.id = notification_id AND due_at IS NULL AND created_at < ?",
                        time)
                .update();
    }
}

package io.reviewloop.ledger;

import java.time.Instant;
import org.springframework.stereotype.Component;

/** The bulk that a loop leaves behind. Findings, decisions, patches and the record are kept for good. */
@Component
public class OldLogs {
    private static final String REMOVED = "(This log was removed after reviewloop.keep.logs.)";

    private static final String OVER = """
            loop_id IN (SELECT id FROM loop WHERE state NOT IN ('ACTIVE', 'BLOCKED', 'AWAITING_APPROVAL', 'PAUSED') AND updated_at < ?)""";

    private final Sql sql;

    OldLogs(Sql sql) {
        this.sql = sql;
    }

    /** Age counts from the upgrade that brought this clean-up, so that an operator has time to choose another limit. */
    public void removeBefore(Instant time) {
        if (!sql.of("SELECT installed_on < ? FROM flyway_schema_history WHERE version = '11'", time)
                .query(Boolean.class)
                .single()) {
            return;
        }
        sql.of("UPDATE change SET verify_log = ? WHERE verify_log NOT IN ('', ?) AND " + OVER, REMOVED, REMOVED, time)
                .update();
        sql.of(
                        "UPDATE finding SET log = ? WHERE log <> ? AND answered_at IS NOT NULL AND " + OVER,
                        REMOVED,
                        REMOVED,
                        time)
                .update();
        sql.of("UPDATE build_log SET log = ? WHERE log <> ? AND " + OVER, REMOVED, REMOVED, time)
                .update();
        sql.of(
                        "UPDATE change SET verification = jsonb_set(verification, '{logs}', '[]') WHERE verification -> 'logs' <> '[]' AND "
                                + OVER,
                        time)
                .update();
        sql.of("DELETE FROM fixer_result WHERE " + OVER, time).update();
        sql.of("DELETE FROM worker_failure WHERE " + OVER, time).update();
        // The last intent stays, or an earlier one whose answer was lost would be taken for the last.
        sql.of(
                        "DELETE FROM intent old WHERE settled AND id < (SELECT max(id) FROM intent WHERE loop_id = old.loop_id AND kind = old.kind) AND "
                                + OVER,
                        time)
                .update();
        sql.of(
                        "DELETE FROM delivery USING notification WHERE notification.id = notification_id AND due_at IS NULL AND created_at < ?",
                        time)
                .update();
    }
}

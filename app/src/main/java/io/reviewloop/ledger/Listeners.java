package io.reviewloop.ledger;

import io.reviewloop.model.Hint;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** The loops that a webhook may concern. One that is backing off is not among them: its pass would be turned away. */
@Component
public class Listeners {
    private static final String LISTENING = Timers.ALIVE + " AND (not_before IS NULL OR not_before <= ?)";

    private final Sql sql;

    Listeners(Sql sql) {
        this.sql = sql;
    }

    public List<Long> of(Hint.News news, Instant now) {
        return sql.of(
                        "SELECT id FROM loop WHERE (node_id = ? OR (number = ? AND lower(owner || '/' || name) = lower(?))) AND "
                                + LISTENING,
                        news.nodeId(),
                        news.ref().number(),
                        news.ref().repository(),
                        now)
                .query(Row.as(row -> row.id("id")))
                .list();
    }

    public boolean wrote(long loopId, Hint.Write write, Instant since) {
        return sql.of(
                        "SELECT EXISTS (SELECT FROM intent WHERE loop_id = ? AND kind = ? AND subject = coalesce(?, subject) AND recorded_at >= ?)",
                        loopId,
                        write.kind(),
                        write.subject(),
                        since)
                .query(Boolean.class)
                .single();
    }

    /** Has each loop that awaits this commit's checks looked at once its last pass is {@code gap} old. Says whether there is one. */
    public boolean hasten(Hint.Check check, Duration gap, Instant now) {
        return sql.of("""
                        UPDATE loop SET due_at = least(due_at, passed_at + ? * interval '1 millisecond')
                        WHERE phase = 'WAITING_FOR_CHECKS' AND sighting ->> 'head' = ? AND %s""".formatted(LISTENING), gap.toMillis(), check.commit(), now)
                        .update()
                > 0;
    }
}

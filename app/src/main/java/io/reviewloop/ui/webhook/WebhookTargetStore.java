package io.reviewloop.ui.webhook;

import io.reviewloop.github.WebhookHint;
import io.reviewloop.loop.store.LoopScheduleStore;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/**
 * Finds the loops that a webhook may concern. Loops that are backing off are omitted, because their pass could not
 * claim them.
 */
@Component
public class WebhookTargetStore {
    private static final String ACCEPTS_WEBHOOKS =
            LoopScheduleStore.RUNNING_OR_MONITORED + " AND (not_before IS NULL OR not_before <= ?)";

    private final SqlClient sql;

    WebhookTargetStore(SqlClient sql) {
        this.sql = sql;
    }

    public List<Long> findLoopIds(WebhookHint.PullRequestEvent news, Instant now) {
        return sql.prepare(
                        "SELECT id FROM loop WHERE (node_id = ? OR (number = ? AND lower(owner || '/' || name) = lower(?))) AND "
                                + ACCEPTS_WEBHOOKS,
                        news.nodeId(),
                        news.ref().number(),
                        news.ref().repository(),
                        now)
                .query(ResultRow.mapper(row -> row.id("id")))
                .list();
    }

    public boolean hasWrittenSince(long loopId, WebhookHint.OwnWrite write, Instant since) {
        return sql.prepare(
                        "SELECT EXISTS (SELECT FROM intent WHERE loop_id = ? AND kind = ? AND subject = coalesce(?, subject) AND recorded_at >= ?)",
                        loopId,
                        write.kind(),
                        write.subject(),
                        since)
                .query(Boolean.class)
                .single();
    }

    /**
     * Makes each loop that waits for this commit's checks due no later than {@code gap} after its last pass. Returns
     * whether there is such a loop.
     */
    public boolean scheduleEarlierPass(WebhookHint.CheckFinished check, Duration gap, Instant now) {
        return sql.prepare("""
                        UPDATE loop SET due_at = least(due_at, passed_at + ? * interval '1 millisecond')
                        WHERE phase = 'WAITING_FOR_CHECKS' AND sighting ->> 'head' = ? AND %s""".formatted(ACCEPTS_WEBHOOKS), gap.toMillis(), check.commit(), now)
                        .update()
                > 0;
    }
}

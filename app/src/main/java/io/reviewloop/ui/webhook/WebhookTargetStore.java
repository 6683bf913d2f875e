package io.reviewloop.ui.webhook;

import io.reviewloop.github.WebhookHint;
import io.reviewloop.loop.store.LoopScheduleStore;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Finds the loops that a webhook may concern, except those that are backing off, which a pass could not claim. */
@Component
record WebhookTargetStore(SqlClient sql) {
    private static final String ACCEPTS_WEBHOOKS =
            LoopScheduleStore.RUNNING_OR_MONITORED + " AND (not_before IS NULL OR not_before <= ?)";

    List<Long> findLoopIds(WebhookHint.PullRequestEvent news, Instant now) {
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

    boolean hasWrittenSince(long loopId, WebhookHint.OwnWrite write, Instant since) {
        return sql.prepare(
                        "SELECT EXISTS (SELECT FROM intent WHERE loop_id = ? AND kind = ? AND subject = coalesce(?, subject) AND recorded_at >= ?)",
                        loopId,
                        write.kind(),
                        write.subject(),
                        since)
                .query(Boolean.class)
                .single();
    }

    /** Makes loops that await this commit's checks due within {@code gap} of their last pass. False if none does. */
    boolean scheduleEarlierPass(WebhookHint.CheckFinished check, Duration gap, Instant now) {
        return sql.prepare("""
                        UPDATE loop SET due_at = least(due_at, passed_at + ? * interval '1 millisecond')
                        WHERE phase = 'WAITING_FOR_CHECKS' AND sighting ->> 'head' = ? AND %s""".formatted(ACCEPTS_WEBHOOKS), gap.toMillis(), check.commit(), now)
                        .update()
                > 0;
    }
}

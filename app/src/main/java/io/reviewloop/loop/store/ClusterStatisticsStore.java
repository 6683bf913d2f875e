package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads cluster-wide counts for metrics. The most expensive part is one scan of the loop table. */
@Component
public record ClusterStatisticsStore(
        SqlClient sql, SpendingStore spending, ModelUsageStore modelUsage, ServicePauseStore pauses) {
    public record StateTotals(LoopState state, String cause, long loops, long failing, long rounds, long needYou) {}

    /** The size and age of a queue. {@code oldest} is null if the queue is empty. */
    public record Backlog(long size, @Nullable Instant oldest) {}

    /** The rate limit status of a credential. {@code quota} is null until GitHub has first responded. */
    public record CredentialQuota(
            String credential, @Nullable ApiQuota quota, Instant heldUntil) {}

    /** {@code reviews} holds the loops that wait for a review, with the oldest time at which one was last checked. */
    public record ClusterCounts(
            List<StateTotals> totals,
            Backlog reviews,
            Backlog passes,
            Backlog outbox,
            Backlog enrolments,
            List<CredentialQuota> quotas,
            StoredLoop.Dollars spentToday,
            boolean allPaused) {
        public Optional<CredentialQuota> findQuota(String credential) {
            return quotas.stream()
                    .filter(each -> each.credential().equals(credential))
                    .findFirst();
        }
    }

    public ClusterCounts readCounts() {
        return new ClusterCounts(
                totals(),
                backlog(
                        "greatest(passed_at, probed_at)",
                        "loop LEFT JOIN probe ON loop_id = id WHERE state = 'ACTIVE' AND phase = 'WAITING_FOR_REVIEW' AND not_before IS NULL"),
                backlog(
                        "to_timestamp(next_fire_time / 1000.0)",
                        "qrtz_triggers WHERE job_group = 'pass' AND trigger_state = 'WAITING'"),
                backlog(
                        "created_at",
                        "delivery JOIN notification ON notification.id = notification_id WHERE due_at IS NOT NULL"),
                backlog("cued_at", "watch_cue"),
                quotas(),
                new StoredLoop.Dollars(
                        spending.getReviewDollarsToday(),
                        requireNonNullElse(modelUsage.getToday().dollars(), 0.0)),
                pauses.isPaused());
    }

    private List<StateTotals> totals() {
        return sql.prepare("""
                        SELECT state, coalesce(cause ->> 'type', 'unknown') AS cause, count(*) AS loops, count(*) FILTER (WHERE failures > 0 AND %s) AS failing,
                               sum(round) AS rounds, sum(needs_you) FILTER (WHERE NOT dismissed) AS need_you
                        FROM loop GROUP BY 1, 2""".formatted(LoopScheduleStore.RUNNING_OR_MONITORED))
                .query(ResultRow.mapper(row -> new StateTotals(
                        row.enumValue("state", LoopState.class),
                        row.text("cause"),
                        row.longValue("loops"),
                        row.longValue("failing"),
                        row.longValue("rounds"),
                        row.longValue("need_you"))))
                .list();
    }

    private Backlog backlog(String since, String rows) {
        return sql.prepare("SELECT count(*) AS size, min(%s) AS oldest FROM %s".formatted(since, rows))
                .query(ResultRow.mapper(row -> new Backlog(row.longValue("size"), row.instantOrNull("oldest"))))
                .single();
    }

    private List<CredentialQuota> quotas() {
        return sql.prepare("SELECT * FROM credential")
                .query(ResultRow.mapper(row -> new CredentialQuota(
                        row.text("name"), row.jsonOrNull("budget", ApiQuota.class), row.instant("held_until"))))
                .list();
    }
}

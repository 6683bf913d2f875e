package io.reviewloop.loop.store;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.ids.NodeId;
import java.time.Clock;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores each review's estimated price. It is reserved first, so that loops cannot exceed a cap together. */
@Component
public record SpendingStore(SqlClient sql, Clock clock) {
    private static final String SPENT = """
            WITH given (loop_id, run, midnight) AS (VALUES (?, (SELECT run FROM loop WHERE id = ?), ?))
            SELECT (SELECT sum(dollars) FROM spend WHERE loop_id = given.loop_id AND run = given.run AND NOT reserved) AS reviews_in_run,
                   (SELECT sum(dollars) FROM spend WHERE spent_at >= midnight AND NOT (loop_id = given.loop_id AND reserved)) AS reviews_today,
                   (SELECT sum(dollars) FROM model_usage WHERE day >= midnight) AS model_today, of_loop.*
            FROM given, LATERAL (SELECT sum(dollars) FILTER (WHERE run = given.run) AS model_in_run,
                                        sum(unpriced_tokens) FILTER (WHERE run = given.run) AS unpriced_in_run, %s
                                 FROM model_usage WHERE loop_id = given.loop_id) AS of_loop""".formatted(ModelUsageStore.TOTALS);

    /** Returns false if another loop has just used the rest of the daily cap. The caller must hold a transaction. */
    public boolean reserve(Loop loop, String reviewer, double dollars, @Nullable Double dailyCap) {
        if (dailyCap != null) {
            sql.prepare("LOCK TABLE spend IN SHARE ROW EXCLUSIVE MODE").update();
            if (getSpent(loop).today().total() + dollars > dailyCap) {
                return false;
            }
        }
        replaceReservation(loop, reviewer, null, dollars);
        return true;
    }

    void releaseReservation(long loopId, String reviewer) {
        sql.prepare("DELETE FROM spend WHERE loop_id = ? AND reviewer = ? AND reserved", loopId, reviewer)
                .update();
    }

    /** Records a review's final price. If {@code dollars} is null, the reserved amount becomes final. */
    void settle(Loop loop, StoredReview review, @Nullable Double dollars) {
        if (dollars != null) {
            replaceReservation(loop, review.reviewer(), review.id(), dollars);
        } else {
            sql.prepare(
                            "UPDATE spend SET reserved = false, review_id = ? WHERE loop_id = ? AND reviewer = ? AND reserved",
                            review.id(),
                            loop.id(),
                            review.reviewer())
                    .update();
        }
    }

    /** A loop has at most one reservation for each reviewer. Without a review, the new row is that reservation. */
    private void replaceReservation(Loop loop, String reviewer, @Nullable NodeId reviewId, double dollars) {
        releaseReservation(loop.id(), reviewer);
        sql.prepare(
                        "INSERT INTO spend (loop_id, reviewer, review_id, run, dollars, reserved, spent_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
                        loop.id(),
                        reviewer,
                        reviewId,
                        loop.run(),
                        dollars,
                        reviewId == null,
                        clock.instant())
                .update();
    }

    /** Includes what the loop's model runs cost. Its own reservation is excluded, as its next request would reuse it. */
    public StoredLoop.EstimatedSpend getSpent(Loop loop) {
        Query<StoredLoop.EstimatedSpend> spent = spentBy(loop.id());
        return sql.queryTogether(spent).single(spent);
    }

    Query<StoredLoop.EstimatedSpend> spentBy(long loopId) {
        return Query.of(
                SPENT,
                row -> new StoredLoop.EstimatedSpend(
                        new StoredLoop.Dollars(row.doubleValue("reviews_in_run"), row.doubleValue("model_in_run")),
                        new StoredLoop.Dollars(row.doubleValue("reviews_today"), row.doubleValue("model_today")),
                        row.longValue("unpriced_in_run"),
                        ModelUsageStore.mapTotals(row)),
                loopId,
                loopId,
                midnight());
    }

    /** Covers all loops, and includes their reservations. */
    public double getReviewDollarsToday() {
        return sql.prepare("SELECT coalesce(sum(dollars), 0) FROM spend WHERE spent_at >= ?", midnight())
                .query(Double.class)
                .single();
    }

    private Instant midnight() {
        return clock.instant().truncatedTo(ChronoUnit.DAYS);
    }
}

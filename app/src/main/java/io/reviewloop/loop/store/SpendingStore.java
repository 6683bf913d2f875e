package io.reviewloop.loop.store;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.ids.NodeId;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores each review's estimated price. It is reserved first, so that loops cannot exceed a cap together. */
@Component
public record SpendingStore(SqlClient sql, Clock clock) {

    /** Returns false if another loop has just used the rest of the daily cap. The caller must hold a transaction. */
    public boolean reserve(Loop loop, String reviewer, double dollars, @Nullable Double dailyCap) {
        if (dailyCap != null) {
            sql.prepare("LOCK TABLE spend IN SHARE ROW EXCLUSIVE MODE").update();
            if (getSpent(loop).today() + dollars > dailyCap) {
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

    /** The loop's own reservation is excluded, because its next request would reuse it. */
    StoredLoop.EstimatedSpend getSpent(Loop loop) {
        return sql.prepare("""
            SELECT (SELECT sum(dollars) FROM spend WHERE loop_id = ? AND run = ? AND NOT reserved) AS in_run,
                   (SELECT sum(dollars) FROM spend WHERE spent_at >= ? AND NOT (loop_id = ? AND reserved)) AS today""", loop.id(), loop.run(), clock.instant().truncatedTo(ChronoUnit.DAYS), loop.id())
                .query(ResultRow.mapper(
                        row -> new StoredLoop.EstimatedSpend(row.doubleValue("in_run"), row.doubleValue("today"))))
                .single();
    }
}

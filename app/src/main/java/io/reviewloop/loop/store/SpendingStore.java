package io.reviewloop.loop.store;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Stores the estimated price of each review. The price is reserved before the review is requested, so that concurrent
 * loops cannot exceed a cap together.
 */
@Component
public class SpendingStore {
    private final SqlClient sql;
    private final Clock clock;

    SpendingStore(SqlClient sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /**
     * Reserves the price of a review. Returns false if another loop has just used the rest of the daily cap. The caller
     * must hold a transaction.
     */
    public boolean reserve(Loop loop, int reviewIndex, double dollars, @Nullable Double dailyCap) {
        if (dailyCap != null) {
            sql.prepare("LOCK TABLE spend IN SHARE ROW EXCLUSIVE MODE").update();
            if (getSpent(loop).today() + dollars > dailyCap) {
                return false;
            }
        }
        upsert(loop, reviewIndex, dollars, true);
        return true;
    }

    void releaseReservation(long loopId) {
        sql.prepare("DELETE FROM spend WHERE loop_id = ? AND reserved", loopId).update();
    }

    /** Records a review's final price. If {@code dollars} is null, the reserved amount becomes final. */
    void settle(Loop loop, int reviewIndex, @Nullable Double dollars) {
        if (dollars != null) {
            upsert(loop, reviewIndex, dollars, false);
        } else {
            sql.prepare(
                            "UPDATE spend SET reserved = false WHERE loop_id = ? AND review_index = ?",
                            loop.id(),
                            reviewIndex)
                    .update();
        }
    }

    private void upsert(Loop loop, int reviewIndex, double dollars, boolean reserved) {
        sql.prepare("""
            INSERT INTO spend (loop_id, review_index, run, dollars, reserved, spent_at) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (loop_id, review_index) DO UPDATE
            SET run = excluded.run, dollars = excluded.dollars, reserved = excluded.reserved, spent_at = excluded.spent_at""", loop.id(), reviewIndex, loop.run(), dollars, reserved, clock.instant())
                .update();
    }

    /**
     * Returns the spending of the run and of the day. Excludes the loop's own reservation, which its next request would
     * reuse.
     */
    StoredLoop.EstimatedSpend getSpent(Loop loop) {
        return sql.prepare("""
            SELECT (SELECT sum(dollars) FROM spend WHERE loop_id = ? AND run = ? AND NOT reserved) AS in_run,
                   (SELECT sum(dollars) FROM spend WHERE spent_at >= ? AND NOT (loop_id = ? AND reserved)) AS today""", loop.id(), loop.run(), clock.instant().truncatedTo(ChronoUnit.DAYS), loop.id())
                .query(ResultRow.mapper(
                        row -> new StoredLoop.EstimatedSpend(row.doubleValue("in_run"), row.doubleValue("today"))))
                .single();
    }
}

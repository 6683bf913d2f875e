package io.reviewloop.ledger;

import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The estimated price of each review. It is set aside before the request, so that loops cannot pass a cap together. */
@Component
public class Spending {
    private final Sql sql;
    private final Clock clock;

    Spending(Sql sql, Clock clock) {
        this.sql = sql;
        this.clock = clock;
    }

    /** False if another loop has just taken what was left of the day's cap. The caller holds a transaction. */
    public boolean reserve(Loop loop, int reviewIndex, double dollars, @Nullable Double dailyCap) {
        if (dailyCap != null) {
            sql.of("LOCK TABLE spend IN SHARE ROW EXCLUSIVE MODE").update();
            if (of(loop).today() + dollars > dailyCap) {
                return false;
            }
        }
        put(loop, reviewIndex, dollars, true);
        return true;
    }

    public void release(long loopId) {
        sql.of("DELETE FROM spend WHERE loop_id = ? AND reserved", loopId).update();
    }

    /** Without a price, whatever was set aside for that review stands. */
    void settle(Loop loop, int reviewIndex, @Nullable Double dollars) {
        if (dollars != null) {
            put(loop, reviewIndex, dollars, false);
        } else {
            sql.of("UPDATE spend SET reserved = false WHERE loop_id = ? AND review_index = ?", loop.id(), reviewIndex)
                    .update();
        }
    }

    private void put(Loop loop, int reviewIndex, double dollars, boolean reserved) {
        sql.of("""
            INSERT INTO spend (loop_id, review_index, run, dollars, reserved, spent_at) VALUES (?, ?, ?, ?, ?, ?)
            ON CONFLICT (loop_id, review_index) DO UPDATE
            SET run = excluded.run, dollars = excluded.dollars, reserved = excluded.reserved, spent_at = excluded.spent_at""", loop.id(), reviewIndex, loop.run(), dollars, reserved, clock.instant())
                .update();
    }

    /** Without the loop's own reservation, which its next request would take over. */
    Ledger.Spent of(Loop loop) {
        return sql.of("""
            SELECT (SELECT sum(dollars) FROM spend WHERE loop_id = ? AND run = ? AND NOT reserved) AS in_run,
                   (SELECT sum(dollars) FROM spend WHERE spent_at >= ? AND NOT (loop_id = ? AND reserved)) AS today""", loop.id(), loop.run(), clock.instant().truncatedTo(ChronoUnit.DAYS), loop.id())
                .query(Row.as(row -> new Ledger.Spent(row.amount("in_run"), row.amount("today"))))
                .single();
    }
}

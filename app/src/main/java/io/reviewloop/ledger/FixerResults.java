package io.reviewloop.ledger;

import io.reviewloop.model.FixerResult;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** The fixers' results, by a digest of the task that each was given. */
@Component
public class FixerResults {
    private final Sql sql;

    FixerResults(Sql sql) {
        this.sql = sql;
    }

    /** It needs no fence: a result is true of its task, whichever pass paid for it. */
    public void save(long loopId, UUID task, FixerResult result) {
        sql.of("""
                        INSERT INTO fixer_result (loop_id, task, patch, result) VALUES (?, ?, ?, ?::jsonb)
                        ON CONFLICT (loop_id, task) DO UPDATE SET patch = excluded.patch, result = excluded.result""", loopId, task, result.patch().bytes(), Row.toJson(result.outcome()))
                .update();
    }

    public Optional<FixerResult> find(long loopId, UUID task) {
        return sql.of("SELECT patch, result FROM fixer_result WHERE loop_id = ? AND task = ?", loopId, task)
                .query(Row.as(
                        row -> new FixerResult(row.patch("patch"), row.json("result", FixerResult.Outcome.class))))
                .optional();
    }

    public void forget(long loopId) {
        sql.of("DELETE FROM fixer_result WHERE loop_id = ?", loopId).update();
    }
}

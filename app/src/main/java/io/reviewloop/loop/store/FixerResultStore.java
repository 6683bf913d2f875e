package io.reviewloop.loop.store;

import io.reviewloop.loop.FixerRunResult;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.workspace.Patch;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Stores the results of fixers, keyed by a digest of the task that each fixer was given. */
@Component
public record FixerResultStore(SqlClient sql) {

    /** Needs no fence, because a result is valid for its task whichever pass produced it. */
    public void save(long loopId, UUID taskDigest, FixerRunResult result) {
        sql.prepare("""
                        INSERT INTO fixer_result (loop_id, task, patch, result) VALUES (?, ?, ?, ?::jsonb)
                        ON CONFLICT (loop_id, task) DO UPDATE SET patch = excluded.patch, result = excluded.result""", loopId, taskDigest, result.patch().bytes(), ResultRow.toJson(result.outcome()))
                .update();
    }

    public Optional<FixerRunResult> find(long loopId, UUID taskDigest) {
        return sql.prepare("SELECT patch, result FROM fixer_result WHERE loop_id = ? AND task = ?", loopId, taskDigest)
                .query(ResultRow.mapper(row -> new FixerRunResult(
                        new Patch(row.bytes("patch")), row.json("result", FixerRunResult.Outcome.class))))
                .optional();
    }

    public void deleteByLoop(long loopId) {
        sql.prepare("DELETE FROM fixer_result WHERE loop_id = ?", loopId).update();
    }
}

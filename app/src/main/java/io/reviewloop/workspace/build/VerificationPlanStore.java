package io.reviewloop.workspace.build;

import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.ids.NodeId;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Stores how each loop's fixes are verified. The plan is only displayed, and no decision depends on it. */
@Component
public record VerificationPlanStore(SqlClient sql) {

    /** Writes nothing if the plan is unchanged. */
    public void save(NodeId pullRequestId, VerificationPlan plan) {
        String json = ResultRow.toJson(plan);
        sql.prepare("""
                INSERT INTO verification_plan (loop_id, plan)
                SELECT id, ?::jsonb FROM loop LEFT JOIN verification_plan ON loop_id = id
                WHERE node_id = ? AND plan IS DISTINCT FROM ?::jsonb
                ON CONFLICT (loop_id) DO UPDATE SET plan = excluded.plan""", json, pullRequestId, json).update();
    }

    public Optional<VerificationPlan> findByLoop(long loopId) {
        return sql.prepare("SELECT plan FROM verification_plan WHERE loop_id = ?", loopId)
                .query(ResultRow.mapper(row -> row.json("plan", VerificationPlan.class)))
                .optional();
    }
}

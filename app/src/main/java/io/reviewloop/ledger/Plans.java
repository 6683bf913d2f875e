package io.reviewloop.ledger;

import io.reviewloop.model.NodeId;
import io.reviewloop.model.VerificationPlan;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** How each loop's fixes are verified. It is only shown: no decision reads it. */
@Component
public class Plans {
    private final Sql sql;

    Plans(Sql sql) {
        this.sql = sql;
    }

    /** Writes nothing if the plan is as it was. */
    public void record(NodeId pullRequestId, VerificationPlan plan) {
        String json = Row.toJson(plan);
        sql.of("""
                INSERT INTO verification_plan (loop_id, plan)
                SELECT id, ?::jsonb FROM loop LEFT JOIN verification_plan ON loop_id = id
                WHERE node_id = ? AND plan IS DISTINCT FROM ?::jsonb
                ON CONFLICT (loop_id) DO UPDATE SET plan = excluded.plan""", json, pullRequestId, json).update();
    }

    public Optional<VerificationPlan> of(long loopId) {
        return sql.of("SELECT plan FROM verification_plan WHERE loop_id = ?", loopId)
                .query(Row.as(row -> row.json("plan", VerificationPlan.class)))
                .optional();
    }
}

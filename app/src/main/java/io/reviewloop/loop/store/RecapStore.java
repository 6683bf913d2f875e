package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.review.Attribution;
import io.reviewloop.worker.Recap;
import java.util.List;
import org.springframework.stereotype.Component;

/** Stores each loop's recaps, and people's verdicts on them. */
@Component
public record RecapStore(SqlClient sql) {

    void save(long loopId, Recap recap) {
        sql.prepare(
                        """
                        INSERT INTO recap (loop_id, round, verdict, rationale, signals, created_at, revert_rounds, ruling, ruled_by_agent, shipped, judged_by)
                        VALUES (?, ?, ?, ?, ?::jsonb, ?, ?::jsonb, ?, ?, ?, ?::jsonb)
                        ON CONFLICT (loop_id, round) DO UPDATE SET revert_rounds = excluded.revert_rounds,
                            ruling = excluded.ruling, ruled_by_agent = excluded.ruled_by_agent, shipped = excluded.shipped""",
                        loopId,
                        recap.round(),
                        recap.judgeVerdict(),
                        recap.rationale(),
                        ResultRow.toJson(recap.signals()),
                        recap.createdAt(),
                        ResultRow.toJson(recap.revertRounds()),
                        recap.wasOverruled() ? recap.verdict() : null,
                        recap.byAgent(),
                        recap.shipped(),
                        ResultRow.toJson(recap.judgedBy()))
                .update();
    }

    public List<Recap> findByLoop(long loopId) {
        return sql.list(ofLoop(loopId));
    }

    static Query<Recap> ofLoop(long loopId) {
        return Query.of(
                "SELECT * FROM recap WHERE loop_id = ? ORDER BY round",
                row -> new Recap(
                        row.intValue("round"),
                        Recap.Verdict.valueOf(requireNonNullElse(row.textOrNull("ruling"), row.text("verdict"))),
                        row.textOrNull("ruling") != null && !row.booleanValue("ruled_by_agent"),
                        row.booleanValue("ruled_by_agent"),
                        row.enumValue("verdict", Recap.Verdict.class),
                        row.text("rationale"),
                        row.jsonList("revert_rounds", Integer.class),
                        row.jsonList("signals", Recap.Signal.class),
                        row.booleanValue("shipped"),
                        row.instant("created_at"),
                        row.jsonOrNull("judged_by", Attribution.class)),
                loopId);
    }
}

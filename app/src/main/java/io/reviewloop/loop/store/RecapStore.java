package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.guard.audit.Actor;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.worker.Recap;
import java.util.List;
import org.springframework.stereotype.Component;

/** Stores each loop's recaps, and people's verdicts on them. */
@Component
public class RecapStore {
    private final SqlClient sql;

    RecapStore(SqlClient sql) {
        this.sql = sql;
    }

    public void add(long loopId, Recap recap) {
        sql.prepare(
                        "INSERT INTO recap (loop_id, round, verdict, rationale, revert_rounds, signals, created_at) VALUES (?, ?, ?, ?, ?::jsonb, ?::jsonb, ?)",
                        loopId,
                        recap.round(),
                        recap.verdict(),
                        recap.rationale(),
                        ResultRow.toJson(recap.revertRounds()),
                        ResultRow.toJson(recap.signals()),
                        recap.createdAt())
                .update();
    }

    /** Stores a person's or an agent's verdict on the latest recap. */
    public void setManualVerdict(long loopId, Recap.Verdict verdict, List<Integer> revertRounds, Actor actor) {
        sql.prepare(
                        "UPDATE recap SET shipped = false, ruling = ?, ruled_by_agent = ?, revert_rounds = ?::jsonb WHERE id = (SELECT max(id) FROM recap WHERE loop_id = ?)",
                        verdict,
                        actor.agent(),
                        ResultRow.toJson(revertRounds),
                        loopId)
                .update();
    }

    public void markShipped(long loopId) {
        sql.prepare("UPDATE recap SET shipped = true WHERE id = (SELECT max(id) FROM recap WHERE loop_id = ?)", loopId)
                .update();
    }

    public List<Recap> findByLoop(long loopId) {
        return sql.prepare("SELECT * FROM recap WHERE loop_id = ? ORDER BY round", loopId)
                .query(ResultRow.mapper(row -> new Recap(
                        row.intValue("round"),
                        Recap.Verdict.valueOf(requireNonNullElse(row.textOrNull("ruling"), row.text("verdict"))),
                        row.textOrNull("ruling") != null && !row.booleanValue("ruled_by_agent"),
                        row.booleanValue("ruled_by_agent"),
                        row.enumValue("verdict", Recap.Verdict.class),
                        row.text("rationale"),
                        row.jsonList("revert_rounds", Integer.class),
                        row.jsonList("signals", Recap.Signal.class),
                        row.booleanValue("shipped"),
                        row.instant("created_at"))))
                .list();
    }
}

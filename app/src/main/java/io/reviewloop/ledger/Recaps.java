package io.reviewloop.ledger;

import io.reviewloop.model.Recap;
import java.util.List;
import org.springframework.stereotype.Component;

@Component
public class Recaps {
    private final Sql sql;

    Recaps(Sql sql) {
        this.sql = sql;
    }

    public void add(long loopId, Recap recap) {
        sql.of(
                        "INSERT INTO recap (loop_id, round, verdict, rationale, revert_rounds, signals, created_at) VALUES (?, ?, ?, ?, ?::jsonb, ?::jsonb, ?)",
                        loopId,
                        recap.round(),
                        recap.verdict(),
                        recap.rationale(),
                        Row.JSON.writeValueAsString(recap.revertRounds()),
                        Row.JSON.writeValueAsString(recap.signals()),
                        recap.createdAt())
                .update();
    }

    public void overrule(long loopId) {
        sql.of("UPDATE recap SET overruled = true WHERE loop_id = ? AND verdict <> 'CONTINUE'", loopId)
                .update();
    }

    public List<Recap> of(long loopId) {
        return sql.of("SELECT * FROM recap WHERE loop_id = ? ORDER BY round", loopId)
                .query(Row.as(row -> new Recap(
                        row.number("round"),
                        Recap.Verdict.valueOf(row.text("verdict")),
                        row.text("rationale"),
                        row.jsonList("revert_rounds", Integer.class),
                        row.jsonList("signals", Recap.Signal.class),
                        row.flag("overruled"),
                        row.instant("created_at"))))
                .list();
    }
}

package io.reviewloop.ledger;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Actor;
import io.reviewloop.model.Recap;
import java.util.List;
import org.springframework.stereotype.Component;

/** Each loop's recaps, and people's verdicts on them. */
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
                        Row.toJson(recap.revertRounds()),
                        Row.toJson(recap.signals()),
                        recap.createdAt())
                .update();
    }

    /** A person's or an agent's verdict on the latest recap. */
    public void giveVerdict(long loopId, Recap.Verdict verdict, List<Integer> revertRounds, Actor actor) {
        sql.of(
                        "UPDATE recap SET shipped = false, ruling = ?, ruled_by_agent = ?, revert_rounds = ?::jsonb WHERE id = (SELECT max(id) FROM recap WHERE loop_id = ?)",
                        verdict,
                        actor.agent(),
                        Row.toJson(revertRounds),
                        loopId)
                .update();
    }

    public void markShipped(long loopId) {
        sql.of("UPDATE recap SET shipped = true WHERE id = (SELECT max(id) FROM recap WHERE loop_id = ?)", loopId)
                .update();
    }

    public List<Recap> of(long loopId) {
        return sql.of("SELECT * FROM recap WHERE loop_id = ? ORDER BY round", loopId)
                .query(Row.as(row -> new Recap(
                        row.number("round"),
                        Recap.Verdict.valueOf(requireNonNullElse(row.textOrNull("ruling"), row.text("verdict"))),
                        row.textOrNull("ruling") != null && !row.flag("ruled_by_agent"),
                        row.flag("ruled_by_agent"),
                        row.constant("verdict", Recap.Verdict.class),
                        row.text("rationale"),
                        row.jsonList("revert_rounds", Integer.class),
                        row.jsonList("signals", Recap.Signal.class),
                        row.flag("shipped"),
                        row.instant("created_at"))))
                .list();
    }
}

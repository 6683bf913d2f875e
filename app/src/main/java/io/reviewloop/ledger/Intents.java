package io.reviewloop.ledger;

import io.reviewloop.model.Intent;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Every write to GitHub, recorded before it is sent and settled once its outcome is known. */
@Component
public class Intents {
    private final Sql sql;

    Intents(Sql sql) {
        this.sql = sql;
    }

    public long add(long loopId, Intent intent, String subject) {
        return sql.of(
                        "INSERT INTO intent (loop_id, kind, subject, recorded_at) VALUES (?, ?, ?, ?) RETURNING id",
                        loopId,
                        intent.kind(),
                        subject,
                        intent.at())
                .query(Long.class)
                .single();
    }

    public void settle(long id) {
        sql.of("UPDATE intent SET settled = true WHERE id = ?", id).update();
    }

    Optional<Intent> open(long loopId) {
        return sql.of(
                        "SELECT * FROM (SELECT * FROM intent WHERE loop_id = ? ORDER BY id DESC LIMIT 1) AS last WHERE NOT settled",
                        loopId)
                .query(Row.as(row -> new Intent(Intent.Kind.valueOf(row.text("kind")), row.instant("recorded_at"))))
                .optional();
    }
}

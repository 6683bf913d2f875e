package io.reviewloop.ledger;

import io.reviewloop.model.Command;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** The commands that have been dealt with, so that each runs once. */
@Component
public class Receipts {
    private final Sql sql;

    Receipts(Sql sql) {
        this.sql = sql;
    }

    public void add(long loopId, Command command, @Nullable String refusal, boolean toAcknowledge) {
        sql.of(
                        "INSERT INTO command (loop_id, comment_id, author, refusal, acknowledged) VALUES (?, ?, ?, ?, ?)",
                        loopId,
                        command.id(),
                        command.author(),
                        refusal,
                        !toAcknowledge)
                .update();
    }

    public void markAcknowledged(long loopId, Command command) {
        sql.of("UPDATE command SET acknowledged = true WHERE loop_id = ? AND comment_id = ?", loopId, command.id())
                .update();
    }

    public List<Command.Receipt> of(long loopId) {
        return sql.of("SELECT * FROM command WHERE loop_id = ?", loopId)
                .query(Row.as(row -> new Command.Receipt(
                        row.nodeId("comment_id"), row.textOrNull("refusal"), row.flag("acknowledged"))))
                .list();
    }
}

package io.reviewloop.loop.store;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.SqlClient;
import java.util.List;
import org.springframework.stereotype.Component;

/** Stores which slash commands have been handled, so that each runs only once. */
@Component
public record SlashCommandReceiptStore(SqlClient sql) {

    void save(long loopId, SlashCommand.Receipt receipt) {
        sql.prepare("""
                        INSERT INTO command (loop_id, comment_id, author, refusal, acknowledged) VALUES (?, ?, ?, ?, ?)
                        ON CONFLICT (loop_id, comment_id) DO UPDATE SET acknowledged = excluded.acknowledged""", loopId, receipt.id(), receipt.author(), receipt.rejection(), receipt.acknowledged())
                .update();
    }

    public List<SlashCommand.Receipt> findByLoop(long loopId) {
        return sql.list(ofLoop(loopId));
    }

    static Query<SlashCommand.Receipt> ofLoop(long loopId) {
        return Query.of(
                "SELECT * FROM command WHERE loop_id = ?",
                row -> new SlashCommand.Receipt(
                        row.nodeId("comment_id"),
                        row.text("author"),
                        row.textOrNull("refusal"),
                        row.booleanValue("acknowledged")),
                loopId);
    }
}

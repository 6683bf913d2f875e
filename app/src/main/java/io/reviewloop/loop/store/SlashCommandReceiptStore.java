package io.reviewloop.loop.store;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores which slash commands have been handled, so that each runs only once. */
@Component
public class SlashCommandReceiptStore {
    private final SqlClient sql;

    SlashCommandReceiptStore(SqlClient sql) {
        this.sql = sql;
    }

    public void add(long loopId, SlashCommand command, @Nullable String rejectionReason, boolean needsAcknowledgement) {
        sql.prepare(
                        "INSERT INTO command (loop_id, comment_id, author, refusal, acknowledged) VALUES (?, ?, ?, ?, ?)",
                        loopId,
                        command.id(),
                        command.author(),
                        rejectionReason,
                        !needsAcknowledgement)
                .update();
    }

    public void markAcknowledged(long loopId, SlashCommand command) {
        sql.prepare("UPDATE command SET acknowledged = true WHERE loop_id = ? AND comment_id = ?", loopId, command.id())
                .update();
    }

    public List<SlashCommand.Receipt> findByLoop(long loopId) {
        return sql.prepare("SELECT * FROM command WHERE loop_id = ?", loopId)
                .query(ResultRow.mapper(row -> new SlashCommand.Receipt(
                        row.nodeId("comment_id"), row.textOrNull("refusal"), row.booleanValue("acknowledged"))))
                .list();
    }
}

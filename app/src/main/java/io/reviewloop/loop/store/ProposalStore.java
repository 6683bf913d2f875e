package io.reviewloop.loop.store;

import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.build.BuildLog;
import org.springframework.stereotype.Component;

/** Stores proposals exactly as they were shown for approval. */
@Component
public record ProposalStore(SqlClient sql) {

    public void add(long loopId, Proposal proposal, ProposalView.Writes writes) {
        sql.prepare(
                        "INSERT INTO proposal (id, loop_id, head_oid, change_id, items, replies, commit_message, threads_to_resolve, status_comment) VALUES (?, ?, ?, ?, ?::jsonb, ?::jsonb, ?, ?::jsonb, ?) ON CONFLICT DO NOTHING",
                        proposal.id(),
                        loopId,
                        proposal.headOid(),
                        proposal.changeId(),
                        ResultRow.toJson(proposal.items()),
                        ResultRow.toJson(writes.replies()),
                        writes.commitMessage(),
                        ResultRow.toJson(writes.threadsToResolve()),
                        TextFormat.replaceNul(writes.statusComment()))
                .update();
    }

    public boolean exists(String id) {
        return sql.prepare("SELECT EXISTS (SELECT FROM proposal WHERE id = ?)", id)
                .query(Boolean.class)
                .single();
    }

    public void approve(String id) {
        sql.prepare("UPDATE proposal SET approved = true WHERE id = ?", id).update();
    }

    static Query<Proposal> approvedOfLoop(long loopId) {
        return Query.of(
                "SELECT id, head_oid, change_id, items FROM proposal WHERE loop_id = ? AND approved",
                row -> new Proposal(
                        row.text("id"),
                        row.commitId("head_oid"),
                        row.objectOrNull("change_id", Long.class),
                        row.jsonList("items", String.class)),
                loopId);
    }

    public ProposalView getView(String id) {
        return sql.prepare(
                        "SELECT proposal.*, coalesce(change.patch, '') AS patch, coalesce(change.verification -> 'logs', '[]') AS logs FROM proposal LEFT JOIN change ON change.id = change_id WHERE proposal.id = ?",
                        id)
                .query(ResultRow.mapper(row -> new ProposalView(
                        row.text("id"),
                        row.commitId("head_oid"),
                        new Patch(row.bytes("patch")).text(),
                        row.jsonList("replies", ProposalView.Reply.class),
                        row.jsonList("logs", BuildLog.Excerpt.class),
                        row.objectOrNull("change_id", Long.class),
                        row.textOrNull("commit_message"),
                        row.textOrNull("threads_to_resolve") == null
                                ? null
                                : row.jsonList("threads_to_resolve", Long.class),
                        row.textOrNull("status_comment"))))
                .single();
    }
}

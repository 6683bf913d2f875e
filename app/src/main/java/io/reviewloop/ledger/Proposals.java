package io.reviewloop.ledger;

import io.reviewloop.model.BuildLog;
import io.reviewloop.model.Proposal;
import io.reviewloop.model.ProposalView;
import java.util.List;
import org.springframework.stereotype.Component;

/** What was put before a person, as they were shown it. */
@Component
public class Proposals {
    private final Sql sql;

    Proposals(Sql sql) {
        this.sql = sql;
    }

    public void add(long loopId, Proposal proposal, List<ProposalView.Reply> replies) {
        sql.of(
                        "INSERT INTO proposal (id, loop_id, head_oid, change_id, items, replies) VALUES (?, ?, ?, ?, ?::jsonb, ?::jsonb) ON CONFLICT DO NOTHING",
                        proposal.id(),
                        loopId,
                        proposal.headOid(),
                        proposal.changeId(),
                        Row.toJson(proposal.items()),
                        Row.toJson(replies))
                .update();
    }

    public void approve(String id) {
        sql.of("UPDATE proposal SET approved = true WHERE id = ?", id).update();
    }

    List<Proposal> approved(long loopId) {
        return sql.of("SELECT id, head_oid, change_id, items FROM proposal WHERE loop_id = ? AND approved", loopId)
                .query(Row.as(row -> new Proposal(
                        row.text("id"),
                        row.commitId("head_oid"),
                        row.orNull("change_id", Long.class),
                        row.jsonList("items", String.class))))
                .list();
    }

    public ProposalView view(String id) {
        return sql.of(
                        "SELECT proposal.*, coalesce(change.patch, '') AS patch, coalesce(change.verification -> 'logs', '[]') AS logs FROM proposal LEFT JOIN change ON change.id = change_id WHERE proposal.id = ?",
                        id)
                .query(Row.as(row -> new ProposalView(
                        row.text("id"),
                        row.commitId("head_oid"),
                        row.patch("patch").text(),
                        row.jsonList("replies", ProposalView.Reply.class),
                        row.jsonList("logs", BuildLog.Excerpt.class))))
                .single();
    }
}

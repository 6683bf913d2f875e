package io.reviewloop.enrolment;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.ids.NodeId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** Stores the state of enrolment: active watch rules, queued candidates, handled triggers and label bindings. */
@Component
record EnrolmentStore(SqlClient sql) {
    record QueuedCandidate(NodeId nodeId, Instant at, int failures) {}

    /** Returns the rule with its stored start time. A new rule starts its look-back period before {@code now}. */
    WatchRule.Active activateRule(WatchRule rule, Instant now) {
        return sql.prepare("SELECT * FROM watch_rule WHERE digest = md5(?)", rule.scope())
                .query(ResultRow.mapper(
                        row -> new WatchRule.Active(rule, row.instant("since"), row.instant("search_from"))))
                .optional()
                .orElseGet(() -> {
                    Instant since = now.minus(rule.lookBack());
                    String statement = "INSERT INTO watch_rule VALUES (md5(?), ?, ?) ON CONFLICT DO NOTHING";
                    sql.prepare(statement, rule.scope(), since, since).update();
                    return activateRule(rule, now);
                });
    }

    /** A rule that is removed and later added again must not act on what happened in between. */
    void deleteRulesExcept(List<WatchRule> rules) {
        String statement =
                "DELETE FROM watch_rule WHERE digest NOT IN (SELECT md5(scope) FROM jsonb_array_elements_text(?::jsonb) AS scope)";
        List<String> scopes = rules.stream().map(WatchRule::scope).toList();
        sql.prepare(statement, ResultRow.toJson(scopes)).update();
    }

    void markSearchedUpTo(WatchRule rule, Instant time) {
        String statement = "UPDATE watch_rule SET search_from = greatest(search_from, ?) WHERE digest = md5(?)";
        sql.prepare(statement, time, rule.scope()).update();
    }

    void enqueue(NodeId nodeId, String owner, Instant now) {
        String statement =
                "INSERT INTO watch_cue VALUES (?, lower(?), ?) ON CONFLICT (node_id) DO UPDATE SET cued_at = excluded.cued_at";
        sql.prepare(statement, nodeId, owner, now).update();
    }

    /** A label change causes a pass, so this finds it even if no watch rule covers a renamed repository. */
    void enqueueLabelBoundLoopsAfterPass(Instant now, Duration lookBack) {
        sql.prepare("""
                WITH passed AS (
                    UPDATE watch_leash SET passed_at = loop.passed_at FROM loop
                    WHERE loop.id = loop_id AND loop.passed_at > ? AND loop.passed_at IS DISTINCT FROM watch_leash.passed_at
                    RETURNING node_id, owner)
                INSERT INTO watch_cue SELECT node_id, lower(owner), ? FROM passed ON CONFLICT DO NOTHING""", now.minus(lookBack), now).update();
    }

    List<String> listQueuedOwners() {
        return sql.prepare("SELECT DISTINCT owner FROM watch_cue")
                .query(ResultRow.mapper(row -> row.text("owner")))
                .list();
    }

    List<QueuedCandidate> listQueued(String owner, int limit) {
        return sql.prepare("SELECT * FROM watch_cue WHERE owner = ? ORDER BY failures, cued_at LIMIT ?", owner, limit)
                .query(ResultRow.mapper(row ->
                        new QueuedCandidate(row.nodeId("node_id"), row.instant("cued_at"), row.intValue("failures"))))
                .list();
    }

    /** Removes a candidate from the queue, unless it was queued again after it was read. */
    void remove(QueuedCandidate entry) {
        sql.prepare("DELETE FROM watch_cue WHERE node_id = ? AND cued_at = ?", entry.nodeId(), entry.at())
                .update();
    }

    void recordFailure(QueuedCandidate entry) {
        sql.prepare("UPDATE watch_cue SET failures = failures + 1 WHERE node_id = ?", entry.nodeId())
                .update();
    }

    /** Includes the slash commands that the pull request's loop has handled itself. */
    Set<String> findHandledTriggerIds(PullRequest pullRequest) {
        return sql.prepare("""
                        SELECT id FROM watch_occasion WHERE node_id = ?
                        UNION SELECT comment_id FROM command JOIN loop ON loop.id = loop_id WHERE node_id = ?""", pullRequest.id(), pullRequest.id())
                .query(ResultRow.mapper(row -> row.text("id")))
                .set();
    }

    void markTriggerHandled(PullRequest pullRequest, EnrolmentTrigger trigger) {
        sql.prepare("INSERT INTO watch_occasion VALUES (?, ?) ON CONFLICT DO NOTHING", pullRequest.id(), trigger.id())
                .update();
    }

    Optional<LabelBinding> findLabelBinding(long loopId) {
        return sql.prepare("SELECT * FROM watch_leash WHERE loop_id = ?", loopId)
                .query(ResultRow.mapper(
                        row -> new LabelBinding(row.text("rule"), row.jsonList("labels", String.class))))
                .optional();
    }

    void setLabelBinding(long loopId, LabelBinding binding) {
        removeLabelBinding(loopId);
        String statement = "INSERT INTO watch_leash VALUES (?, ?, ?::jsonb)";
        sql.prepare(statement, loopId, binding.rule(), ResultRow.toJson(binding.labels()))
                .update();
    }

    void removeLabelBinding(long loopId) {
        sql.prepare("DELETE FROM watch_leash WHERE loop_id = ?", loopId).update();
    }
}

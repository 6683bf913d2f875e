package io.reviewloop.ledger;

import io.reviewloop.model.Leash;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Occasion;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.WatchRule;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Component;

/** What the watch rules have to remember. */
@Component
public class Watchlist {
    /** A pull request that is to be held against the rules. */
    public record Cue(NodeId nodeId, Instant at, int failures) {}

    private final Sql sql;

    Watchlist(Sql sql) {
        this.sql = sql;
    }

    /** A rule that is new starts now, less its look-back. */
    public WatchRule.InForce inForce(WatchRule rule, Instant now) {
        return sql.of("SELECT * FROM watch_rule WHERE digest = md5(?)", rule.scope())
                .query(Row.as(row -> new WatchRule.InForce(rule, row.instant("since"), row.instant("search_from"))))
                .optional()
                .orElseGet(() -> {
                    Instant since = now.minus(rule.lookBack());
                    sql.of(
                                    "INSERT INTO watch_rule VALUES (md5(?), ?, ?) ON CONFLICT DO NOTHING",
                                    rule.scope(),
                                    since,
                                    since)
                            .update();
                    return inForce(rule, now);
                });
    }

    /** So that one which is put back does not act on what happened meanwhile. */
    public void forgetRulesBut(List<WatchRule> rules) {
        sql.of(
                        "DELETE FROM watch_rule WHERE digest NOT IN (SELECT md5(scope) FROM jsonb_array_elements_text(?::jsonb) AS scope)",
                        Row.toJson(rules.stream().map(WatchRule::scope).toList()))
                .update();
    }

    public void searchedUpTo(WatchRule rule, Instant time) {
        sql.of("UPDATE watch_rule SET search_from = greatest(search_from, ?) WHERE digest = md5(?)", time, rule.scope())
                .update();
    }

    public void cue(NodeId nodeId, String owner, Instant now) {
        sql.of(
                        "INSERT INTO watch_cue VALUES (?, lower(?), ?) ON CONFLICT (node_id) DO UPDATE SET cued_at = excluded.cued_at",
                        nodeId,
                        owner,
                        now)
                .update();
    }

    /** A change of labels brings a pass. Going by that finds it even where no rule covers the repository's new name. */
    public void cueLeashedThatHadAPass(Instant now) {
        sql.of("""
                WITH passed AS (
                    UPDATE watch_leash SET passed_at = loop.passed_at FROM loop
                    WHERE loop.id = loop_id AND loop.passed_at IS DISTINCT FROM watch_leash.passed_at
                    RETURNING node_id, owner)
                INSERT INTO watch_cue SELECT node_id, lower(owner), ? FROM passed ON CONFLICT DO NOTHING""", now).update();
    }

    public List<String> cuedOwners() {
        return sql.of("SELECT DISTINCT owner FROM watch_cue")
                .query(Row.as(row -> row.text("owner")))
                .list();
    }

    public List<Cue> cues(String owner, int limit) {
        return sql.of("SELECT * FROM watch_cue WHERE owner = ? ORDER BY failures, cued_at LIMIT ?", owner, limit)
                .query(Row.as(row -> new Cue(row.nodeId("node_id"), row.instant("cued_at"), row.number("failures"))))
                .list();
    }

    /** It stays if it has been cued again since it was read. */
    public void remove(Cue cue) {
        sql.of("DELETE FROM watch_cue WHERE node_id = ? AND cued_at = ?", cue.nodeId(), cue.at())
                .update();
    }

    public void failed(Cue cue) {
        sql.of("UPDATE watch_cue SET failures = failures + 1 WHERE node_id = ?", cue.nodeId())
                .update();
    }

    /** The ids of its occasions that are over, with the commands that its loop has answered itself. */
    public Set<String> dealtWith(PullRequest pullRequest) {
        return sql.of("""
                        SELECT id FROM watch_occasion WHERE node_id = ?
                        UNION SELECT comment_id FROM command JOIN loop ON loop.id = loop_id WHERE node_id = ?""", pullRequest.id(), pullRequest.id())
                .query(Row.as(row -> row.text("id")))
                .set();
    }

    public void markDealtWith(PullRequest pullRequest, Occasion occasion) {
        sql.of("INSERT INTO watch_occasion VALUES (?, ?) ON CONFLICT DO NOTHING", pullRequest.id(), occasion.id())
                .update();
    }

    public Optional<Leash> leashOf(long loopId) {
        return sql.of("SELECT * FROM watch_leash WHERE loop_id = ?", loopId)
                .query(Row.as(row -> new Leash(row.text("rule"), row.jsonList("labels", String.class))))
                .optional();
    }

    public void leash(long loopId, Leash leash) {
        sql.of("INSERT INTO watch_leash VALUES (?, ?, ?::jsonb)", loopId, leash.rule(), Row.toJson(leash.labels()))
                .update();
    }

    public void unleash(long loopId) {
        sql.of("DELETE FROM watch_leash WHERE loop_id = ?", loopId).update();
    }
}

package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.review.Action;
import io.reviewloop.review.Attribution;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FixDetails;
import io.reviewloop.review.Grounds;
import io.reviewloop.review.Severity;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores each loop's findings: the original comment, the decision, the fix and the reply. */
@Component
public record FindingStore(SqlClient sql) {
    private static final String MUTABLE_COLUMNS = """
            code, standing, revision, ruled, reopened, note, undone_change, to_reopen, handed_off,
            action, rule, rationale, log, offer, fix_details, change_id, fix_complete, fix_summary, commit_oid, rewording,
            answered_at, answer_url, resolved_at, adopted, grounds, severity, decided_by, fixed_by""";

    /** Whether a manual decision replaces a fix or a decline of ours with the opposite. The row then forgets ours. */
    private static final String DECISION_CHANGED = """
            excluded.ruled AND NOT finding.ruled
            AND coalesce((finding.action, excluded.action) IN (('FIX', 'DECLINE'), ('DECLINE', 'FIX')), false)""";

    private static final String SAVE =
            """
                        INSERT INTO finding (id, loop_id, source, key, review_id, round, path, line, body, url, author, %s)
                        OVERRIDING SYSTEM VALUE
                        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?,
                            ?, ?::jsonb, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?::jsonb, ?, ?, ?, ?, ?::jsonb, ?, ?, ?, ?,
                            ?::jsonb, ?, ?::jsonb, ?::jsonb)
                        ON CONFLICT (id) DO UPDATE SET %s,
                            announced = finding.announced AND (finding.revision = excluded.revision OR excluded.adopted),
                            decision_changed = finding.decision_changed OR (%s)""".formatted(MUTABLE_COLUMNS, MUTABLE_COLUMNS.replaceAll("\\w+", "$0 = excluded.$0"), DECISION_CHANGED);

    /** Looks up each id alone. Until its statistics catch up, PostgreSQL would otherwise read all of a loop's findings. */
    private static final String FIND = """
            SELECT found.* FROM (%s) AS wanted (id), LATERAL (SELECT * FROM finding WHERE id = wanted.id LIMIT 1) AS found
            WHERE found.loop_id = ? ORDER BY found.id""";

    private static final String FIND_ONE = FIND.formatted("SELECT ?");
    private static final String FIND_MANY = FIND.formatted("SELECT DISTINCT unnest(?)");

    /** A new revision has to be announced again, unless its answer was found on GitHub. */
    void save(long loopId, List<Finding> findings) {
        sql.updateAll(
                SAVE, findings.stream().map(finding -> toRow(loopId, finding)).toList());
    }

    private static @Nullable Object[] toRow(long loopId, Finding finding) {
        Finding.Remark remark = finding.remark();
        Finding.PriorState prior = finding.priorState();
        Decision decision = finding.decision();
        Finding.Fix fix = finding.fix();
        Finding.Answer answer = finding.answer();
        return new @Nullable Object[] {
            finding.id(),
            loopId,
            remark.source(),
            remark.key(),
            remark.reviewId(),
            remark.round(),
            remark.path(),
            remark.line(),
            remark.body(),
            remark.url(),
            remark.author(),
            remark.code(),
            ResultRow.toJson(finding.threadState()),
            prior.revision(),
            prior.manuallyDecided(),
            prior.reopened(),
            prior.note(),
            prior.undoneChange(),
            prior.toReopen(),
            prior.handedOff(),
            decision == null ? null : decision.action(),
            decision == null ? null : decision.rule(),
            decision == null ? null : decision.rationale(),
            decision == null ? null : decision.log(),
            decision == null ? null : ResultRow.toJson(decision.offer()),
            fix == null ? null : ResultRow.toJson(fix.details()),
            fix == null ? null : fix.changeId(),
            fix == null ? null : fix.complete(),
            fix == null ? null : fix.summary(),
            finding.commit(),
            fix == null ? null : ResultRow.toJson(fix.rewording()),
            answer == null ? null : answer.at(),
            answer == null ? null : answer.url(),
            answer == null ? null : answer.resolvedAt(),
            answer != null && answer.adopted(),
            decision == null ? null : ResultRow.toJson(decision.grounds()),
            remark.severity(),
            decision == null ? null : ResultRow.toJson(decision.madeBy()),
            fix == null ? null : ResultRow.toJson(fix.madeBy())
        };
    }

    public Optional<Long> findLoopId(long id) {
        return sql.prepare("SELECT loop_id FROM finding WHERE id = ?", id)
                .query(Long.class)
                .optional();
    }

    public boolean anyUnannounced(long... ids) {
        return sql.prepare("SELECT EXISTS (SELECT FROM finding WHERE id = ANY (?) AND NOT announced)", ids)
                .query(Boolean.class)
                .single();
    }

    public void markAnnounced(long... ids) {
        sql.prepare("UPDATE finding SET announced = true WHERE id = ANY (?)", ids)
                .update();
    }

    public List<Finding> findByIds(long loopId, long[] ids) {
        return sql.list(withIds(loopId, ids));
    }

    static Query<Finding> withIds(long loopId, long[] ids) {
        // PostgreSQL plans a statement with an array again each time, which takes longer than finding one row.
        return ids.length == 1
                ? Query.of(FIND_ONE, FindingStore::finding, ids[0], loopId)
                : Query.of(FIND_MANY, FindingStore::finding, ids, loopId);
    }

    public List<Finding> findByLoop(long loopId) {
        return sql.list(ofLoop(loopId));
    }

    static Query<Finding> ofLoop(long loopId) {
        return Query.of("SELECT * FROM finding WHERE loop_id = ? ORDER BY id", FindingStore::finding, loopId);
    }

    public List<Finding> list(long loopId, long afterId, int limit) {
        return sql.prepare(
                        "SELECT * FROM finding WHERE loop_id = ? AND id > ? ORDER BY id LIMIT ?",
                        loopId,
                        afterId,
                        limit)
                .query(ResultRow.mapper(FindingStore::finding))
                .list();
    }

    private static Finding finding(ResultRow row) throws SQLException {
        String action = row.textOrNull("action");
        String summary = row.textOrNull("fix_summary");
        Instant answeredAt = row.instantOrNull("answered_at");
        return new Finding(
                row.id("id"),
                new Finding.Remark(
                        row.enumValue("source", Finding.Source.class),
                        row.text("key"),
                        row.nodeIdOrNull("review_id"),
                        row.intValue("round"),
                        row.text("path"),
                        row.objectOrNull("line", Integer.class),
                        row.text("body"),
                        row.text("url"),
                        row.text("author"),
                        row.text("code"),
                        row.textOrNull("severity") == null ? null : row.enumValue("severity", Severity.class)),
                row.json("standing", Finding.ThreadState.class),
                new Finding.PriorState(
                        row.intValue("revision"),
                        row.booleanValue("ruled"),
                        row.booleanValue("reopened"),
                        row.text("note"),
                        row.objectOrNull("undone_change", Long.class),
                        row.booleanValue("to_reopen"),
                        row.booleanValue("handed_off")),
                action == null
                        ? null
                        : new Decision(
                                Action.valueOf(action),
                                row.text("rule"),
                                row.text("rationale"),
                                row.textOrNull("log"),
                                row.jsonOrNull("offer", Decision.Offer.class),
                                requireNonNullElse(row.jsonOrNull("grounds", Grounds.class), Grounds.NONE),
                                row.jsonOrNull("decided_by", Attribution.class)),
                summary == null
                        ? null
                        : new Finding.Fix(
                                row.objectOrNull("change_id", Long.class),
                                row.booleanValue("fix_complete"),
                                summary,
                                row.commitIdOrNull("commit_oid"),
                                row.jsonOrNull("rewording", DescriptionEdit.class),
                                row.jsonOrNull("fixed_by", Attribution.class),
                                requireNonNullElse(row.jsonOrNull("fix_details", FixDetails.class), FixDetails.NONE)),
                answeredAt == null
                        ? null
                        : new Finding.Answer(
                                answeredAt,
                                row.text("answer_url"),
                                row.instantOrNull("resolved_at"),
                                row.booleanValue("adopted")));
    }
}

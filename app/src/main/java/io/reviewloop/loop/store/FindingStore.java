package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNull;

import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.loop.Observation;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Rewording;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores each loop's findings: the original comment, the decision, the fix and the reply. */
@Component
public class FindingStore {
    private final SqlClient sql;
    private final AuditRecordStore auditRecords;

    FindingStore(SqlClient sql, AuditRecordStore auditRecords) {
        this.sql = sql;
        this.auditRecords = auditRecords;
    }

    public long add(long loopId, Observation.NewFinding finding) {
        Finding.Remark remark = finding.remark();
        long id = sql.prepare(
                        """
                INSERT INTO finding (loop_id, source, key, review_id, round, path, line, body, url, author, code, standing, revision, ruled, adopted)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?, ?, ?) RETURNING id""",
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
                        finding.revision(),
                        finding.decision() != null && finding.decision().citesRule(BuiltInRule.PERSON),
                        finding.answer() != null)
                .query(Long.class)
                .single();
        Optional.ofNullable(finding.decision()).ifPresent(decision -> decide(id, decision));
        Optional.ofNullable(finding.fix()).ifPresent(fix -> setFix(id, fix));
        Optional.ofNullable(finding.answer())
                .ifPresent(answer -> markAnswered(id, finding.revision(), answer.url(), answer.at()));
        return id;
    }

    /** Replaces the stored decision, fix and answer of a finding with those in its marker. */
    void restoreFromMarker(Observation.AnswerFound found) {
        long id = found.findingId();
        sql.prepare("""
                UPDATE finding SET revision = ?, ruled = ruled OR ?, adopted = true, resolved_at = NULL, to_reopen = false,
                    undone_change = CASE WHEN commit_oid IS NULL THEN undone_change ELSE coalesce(change_id, undone_change) END
                WHERE id = ?""", found.revision(), found.decision().citesRule(BuiltInRule.PERSON), id)
                .update();
        decide(id, found.decision());
        Optional.ofNullable(found.fix()).ifPresentOrElse(fix -> setFix(id, fix), () -> clearFix(id));
        markAnswered(id, found.revision(), found.answer().url(), found.answer().at());
    }

    public void setThreadStatus(long id, Finding.ThreadState standing) {
        sql.prepare("UPDATE finding SET standing = ?::jsonb WHERE id = ?", ResultRow.toJson(standing), id)
                .update();
    }

    public void decide(long id, Decision decision) {
        setDecision(id, decision);
        auditRecords.add(
                findLoopId(id).orElseThrow(),
                AuditEvent.of(
                                AuditEvent.Kind.TRIAGE,
                                AuditEvent.SERVICE,
                                "Finding %d: %s.".formatted(id, decision.action()))
                        .with("rule", decision.rule())
                        .with("rationale", decision.rationale()));
    }

    private void setDecision(long id, Decision decision) {
        sql.prepare(
                        "UPDATE finding SET action = ?, rule = ?, rationale = ?, log = ?, offer = ?::jsonb WHERE id = ?",
                        decision.action(),
                        decision.rule(),
                        decision.rationale(),
                        decision.log(),
                        ResultRow.toJson(decision.offer()),
                        id)
                .update();
    }

    /** Clears the decisions that this built-in rule made, so that those findings are triaged again. */
    public void clearDecisionsBy(long loopId, BuiltInRule builtInRule) {
        sql.prepare(
                        "UPDATE finding SET action = NULL, rule = NULL, rationale = NULL WHERE loop_id = ? AND rule = ?",
                        loopId,
                        builtInRule.id())
                .update();
    }

    public void markHandedOff(List<Long> ids) {
        sql.prepare(
                        "UPDATE finding SET handed_off = true WHERE id = ANY (?)",
                        ids.stream().mapToLong(Long::longValue).toArray())
                .update();
    }

    public void setFix(long id, Finding.Fix fix) {
        sql.prepare(
                        "UPDATE finding SET change_id = ?, fix_complete = ?, fix_summary = ?, commit_oid = ?, rewording = ?::jsonb WHERE id = ?",
                        fix.changeId(),
                        fix.complete(),
                        fix.summary(),
                        fix.commit(),
                        ResultRow.toJson(fix.rewording()),
                        id)
                .update();
    }

    public void clearFix(long id) {
        sql.prepare(
                        "UPDATE finding SET change_id = NULL, fix_complete = NULL, fix_summary = NULL, commit_oid = NULL, rewording = NULL WHERE id = ?",
                        id)
                .update();
    }

    /**
     * Marks only this revision of the finding as answered. A reply that was being sent while a person made a decision
     * does not answer that decision.
     */
    public void markAnswered(Finding finding, String url, Instant at) {
        markAnswered(finding.id(), finding.revision(), url, at);
    }

    private void markAnswered(long id, int revision, String url, Instant at) {
        sql.prepare(
                        "UPDATE finding SET answered_at = ?, answer_url = ? WHERE id = ? AND revision = ?",
                        at,
                        url,
                        id,
                        revision)
                .update();
    }

    /**
     * Stores a manual decision and restarts work on the finding. Only a comment written after {@code latest} overrides
     * the decision.
     */
    public void applyManualDecision(Finding finding, Decision decision, Finding.@Nullable Quote latest) {
        startNewRevision(finding.id());
        sql.prepare(
                        "UPDATE finding SET ruled = true, reopened = reopened OR ? WHERE id = ?",
                        finding.isOpenAgain(),
                        finding.id())
                .update();
        setThreadStatus(finding.id(), new Finding.ThreadState(true, null, latest));
        setDecision(finding.id(), decision);
    }

    /** Clears the decision because a person has reopened the finding's thread, so that the finding is triaged again. */
    void reopenForTriage(long id, String note) {
        startNewRevision(id);
        sql.prepare(
                        "UPDATE finding SET reopened = true, ruled = false, note = ?, action = NULL, rule = NULL, rationale = NULL, log = NULL WHERE id = ?",
                        note,
                        id)
                .update();
    }

    /** Records that the finding's fix is no longer on the branch. */
    public void markUndone(Finding finding, Decision decision) {
        startNewRevision(finding.id());
        sql.prepare(
                        "UPDATE finding SET undone_change = ?, to_reopen = ? WHERE id = ?",
                        requireNonNull(finding.fix()).changeId(),
                        finding.remark().hasThread(),
                        finding.id())
                .update();
        decide(finding.id(), decision);
    }

    public void markReopened(long id) {
        sql.prepare("UPDATE finding SET to_reopen = false WHERE id = ?", id).update();
    }

    private void startNewRevision(long id) {
        sql.prepare(
                        "UPDATE finding SET revision = revision + 1, answered_at = NULL, answer_url = NULL, resolved_at = NULL, adopted = false, announced = false WHERE id = ?",
                        id)
                .update();
        clearFix(id);
    }

    public void setNote(long id, String note) {
        sql.prepare("UPDATE finding SET note = ? WHERE id = ?", note, id).update();
    }

    /**
     * Clears the decision so that the finding is triaged again, unless a person decided it or its fix or reply is
     * already on GitHub.
     */
    public void clearAutomaticDecision(long id) {
        sql.prepare(
                        "UPDATE finding SET action = NULL, rule = NULL, rationale = NULL, log = NULL, fix_summary = NULL, rewording = NULL WHERE id = ? AND NOT ruled AND undone_change IS NULL AND source <> 'CHECK' AND commit_oid IS NULL AND answered_at IS NULL",
                        id)
                .update();
    }

    public void setCode(long id, String code) {
        sql.prepare("UPDATE finding SET code = ? WHERE id = ?", code, id).update();
    }

    public Optional<Long> findLoopId(long id) {
        return sql.prepare("SELECT loop_id FROM finding WHERE id = ?", id)
                .query(Long.class)
                .optional();
    }

    public void markResolved(long id, Instant at) {
        sql.prepare("UPDATE finding SET resolved_at = ? WHERE id = ?", at, id).update();
    }

    public boolean anyUnannounced(List<Long> ids) {
        return sql.prepare(
                        "SELECT EXISTS (SELECT FROM finding WHERE id = ANY (?) AND NOT announced)",
                        ids.stream().mapToLong(Long::longValue).toArray())
                .query(Boolean.class)
                .single();
    }

    public void markAnnounced(List<Long> ids) {
        sql.prepare(
                        "UPDATE finding SET announced = true WHERE id = ANY (?)",
                        ids.stream().mapToLong(Long::longValue).toArray())
                .update();
    }

    List<Finding> findByLoop(long loopId) {
        return list(loopId, 0, Integer.MAX_VALUE);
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
                        row.text("code")),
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
                                row.jsonOrNull("offer", Decision.Offer.class)),
                summary == null
                        ? null
                        : new Finding.Fix(
                                row.objectOrNull("change_id", Long.class),
                                row.booleanValue("fix_complete"),
                                summary,
                                row.commitIdOrNull("commit_oid"),
                                row.jsonOrNull("rewording", Rewording.class)),
                answeredAt == null
                        ? null
                        : new Finding.Answer(
                                answeredAt,
                                row.text("answer_url"),
                                row.instantOrNull("resolved_at"),
                                row.booleanValue("adopted")));
    }
}

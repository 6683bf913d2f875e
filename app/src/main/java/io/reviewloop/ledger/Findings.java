package io.reviewloop.ledger;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Deed;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Rewording;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Each loop's findings, from what was said to how it was decided, fixed and answered. */
@Component
public class Findings {
    private final Sql sql;
    private final Journal journal;

    Findings(Sql sql, Journal journal) {
        this.sql = sql;
        this.journal = journal;
    }

    public long add(long loopId, Observation.NewFinding finding) {
        Finding.Remark remark = finding.remark();
        long id = sql.of(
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
                        Row.toJson(finding.standing()),
                        finding.revision(),
                        finding.decision() != null && finding.decision().isBy(Rail.PERSON),
                        finding.answer() != null)
                .query(Long.class)
                .single();
        Optional.ofNullable(finding.decision()).ifPresent(decision -> decide(id, decision));
        Optional.ofNullable(finding.fix()).ifPresent(fix -> setFix(id, fix));
        Optional.ofNullable(finding.answer())
                .ifPresent(answer -> markAnswered(id, finding.revision(), answer.url(), answer.at()));
        return id;
    }

    /** Replaces what the ledger holds of a finding's decision, fix and answer with what its marker says. */
    void adopt(Observation.AnswerFound found) {
        long id = found.findingId();
        sql.of("""
                UPDATE finding SET revision = ?, ruled = ruled OR ?, adopted = true, resolved_at = NULL, to_reopen = false,
                    undone_change = CASE WHEN commit_oid IS NULL THEN undone_change ELSE coalesce(change_id, undone_change) END
                WHERE id = ?""", found.revision(), found.decision().isBy(Rail.PERSON), id).update();
        decide(id, found.decision());
        Optional.ofNullable(found.fix()).ifPresentOrElse(fix -> setFix(id, fix), () -> clearFix(id));
        markAnswered(id, found.revision(), found.answer().url(), found.answer().at());
    }

    public void setStanding(long id, Finding.Standing standing) {
        sql.of("UPDATE finding SET standing = ?::jsonb WHERE id = ?", Row.toJson(standing), id)
                .update();
    }

    public void decide(long id, Decision decision) {
        setDecision(id, decision);
        journal.add(
                loopOf(id).orElseThrow(),
                Deed.of(Deed.Kind.TRIAGE, Deed.SERVICE, "Finding %d: %s.".formatted(id, decision.action()))
                        .with("rule", decision.rule())
                        .with("rationale", decision.rationale()));
    }

    private void setDecision(long id, Decision decision) {
        sql.of(
                        "UPDATE finding SET action = ?, rule = ?, rationale = ?, log = ?, offer = ?::jsonb WHERE id = ?",
                        decision.action(),
                        decision.rule(),
                        decision.rationale(),
                        decision.log(),
                        Row.toJson(decision.offer()),
                        id)
                .update();
    }

    /** Has the findings that this rail decided triaged again. */
    public void forgetDecisionsBy(long loopId, Rail rail) {
        sql.of(
                        "UPDATE finding SET action = NULL, rule = NULL, rationale = NULL WHERE loop_id = ? AND rule = ?",
                        loopId,
                        rail.id())
                .update();
    }

    public void markHandedOff(List<Long> ids) {
        sql.of(
                        "UPDATE finding SET handed_off = true WHERE id = ANY (?)",
                        ids.stream().mapToLong(Long::longValue).toArray())
                .update();
    }

    public void setFix(long id, Finding.Fix fix) {
        sql.of(
                        "UPDATE finding SET change_id = ?, fix_complete = ?, fix_summary = ?, commit_oid = ?, rewording = ?::jsonb WHERE id = ?",
                        fix.changeId(),
                        fix.complete(),
                        fix.summary(),
                        fix.commit(),
                        Row.toJson(fix.rewording()),
                        id)
                .update();
    }

    public void clearFix(long id) {
        sql.of(
                        "UPDATE finding SET change_id = NULL, fix_complete = NULL, fix_summary = NULL, commit_oid = NULL, rewording = NULL WHERE id = ?",
                        id)
                .update();
    }

    /** A reply that was on its way while a person decided does not answer their decision. */
    public void markAnswered(Finding finding, String url, Instant at) {
        markAnswered(finding.id(), finding.revision(), url, at);
    }

    private void markAnswered(long id, int revision, String url, Instant at) {
        sql.of(
                        "UPDATE finding SET answered_at = ?, answer_url = ? WHERE id = ? AND revision = ?",
                        at,
                        url,
                        id,
                        revision)
                .update();
    }

    /** A person's decision, with which work on the finding starts afresh. Only words after {@code latest} undo it. */
    public void rule(Finding finding, Decision decision, Finding.@Nullable Quote latest) {
        startAfresh(finding.id());
        sql.of(
                        "UPDATE finding SET ruled = true, reopened = reopened OR ? WHERE id = ?",
                        finding.isOpenAgain(),
                        finding.id())
                .update();
        setStanding(finding.id(), new Finding.Standing(true, null, latest));
        setDecision(finding.id(), decision);
    }

    /** A person has reopened its thread, so it is triaged again. */
    void takeUpAgain(long id, String note) {
        startAfresh(id);
        sql.of(
                        "UPDATE finding SET reopened = true, ruled = false, note = ?, action = NULL, rule = NULL, rationale = NULL, log = NULL WHERE id = ?",
                        note,
                        id)
                .update();
    }

    /** Its fix is no longer on the branch. */
    public void markUndone(Finding finding, Decision decision) {
        startAfresh(finding.id());
        sql.of(
                        "UPDATE finding SET undone_change = ?, to_reopen = ? WHERE id = ?",
                        requireNonNull(finding.fix()).changeId(),
                        finding.remark().hasThread(),
                        finding.id())
                .update();
        decide(finding.id(), decision);
    }

    public void markReopened(long id) {
        sql.of("UPDATE finding SET to_reopen = false WHERE id = ?", id).update();
    }

    private void startAfresh(long id) {
        sql.of(
                        "UPDATE finding SET revision = revision + 1, answered_at = NULL, answer_url = NULL, resolved_at = NULL, adopted = false, announced = false WHERE id = ?",
                        id)
                .update();
        clearFix(id);
    }

    public void setNote(long id, String note) {
        sql.of("UPDATE finding SET note = ? WHERE id = ?", note, id).update();
    }

    /** Has it triaged again, unless a person has decided it or some of its answer is written. */
    public void forgetJudgement(long id) {
        sql.of(
                        "UPDATE finding SET action = NULL, rule = NULL, rationale = NULL, log = NULL, fix_summary = NULL, rewording = NULL WHERE id = ? AND NOT ruled AND undone_change IS NULL AND source <> 'CHECK' AND commit_oid IS NULL AND answered_at IS NULL",
                        id)
                .update();
    }

    public void setCode(long id, String code) {
        sql.of("UPDATE finding SET code = ? WHERE id = ?", code, id).update();
    }

    public Optional<Long> loopOf(long id) {
        return sql.of("SELECT loop_id FROM finding WHERE id = ?", id)
                .query(Long.class)
                .optional();
    }

    public void markResolved(long id, Instant at) {
        sql.of("UPDATE finding SET resolved_at = ? WHERE id = ?", at, id).update();
    }

    public boolean anyUnannounced(List<Long> ids) {
        return sql.of(
                        "SELECT EXISTS (SELECT FROM finding WHERE id = ANY (?) AND NOT announced)",
                        ids.stream().mapToLong(Long::longValue).toArray())
                .query(Boolean.class)
                .single();
    }

    public void markAnnounced(List<Long> ids) {
        sql.of(
                        "UPDATE finding SET announced = true WHERE id = ANY (?)",
                        ids.stream().mapToLong(Long::longValue).toArray())
                .update();
    }

    List<Finding> of(long loopId) {
        return list(loopId, 0, Integer.MAX_VALUE);
    }

    public List<Finding> list(long loopId, long afterId, int limit) {
        return sql.of("SELECT * FROM finding WHERE loop_id = ? AND id > ? ORDER BY id LIMIT ?", loopId, afterId, limit)
                .query(Row.as(Findings::finding))
                .list();
    }

    private static Finding finding(Row row) throws SQLException {
        String action = row.textOrNull("action");
        String summary = row.textOrNull("fix_summary");
        Instant answeredAt = row.instantOrNull("answered_at");
        return new Finding(
                row.id("id"),
                new Finding.Remark(
                        row.constant("source", Finding.Source.class),
                        row.text("key"),
                        row.nodeIdOrNull("review_id"),
                        row.number("round"),
                        row.text("path"),
                        row.orNull("line", Integer.class),
                        row.text("body"),
                        row.text("url"),
                        row.text("author"),
                        row.text("code")),
                row.json("standing", Finding.Standing.class),
                new Finding.Past(
                        row.number("revision"),
                        row.flag("ruled"),
                        row.flag("reopened"),
                        row.text("note"),
                        row.orNull("undone_change", Long.class),
                        row.flag("to_reopen"),
                        row.flag("handed_off")),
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
                                row.orNull("change_id", Long.class),
                                row.flag("fix_complete"),
                                summary,
                                row.commitIdOrNull("commit_oid"),
                                row.jsonOrNull("rewording", Rewording.class)),
                answeredAt == null
                        ? null
                        : new Finding.Answer(
                                answeredAt,
                                row.text("answer_url"),
                                row.instantOrNull("resolved_at"),
                                row.flag("adopted")));
    }
}

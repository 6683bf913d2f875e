package io.reviewloop.ledger;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Verification;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Each round's patch, from verified to pushed. Callers hold a transaction, as the findings in it change along. */
@Component
public class Changes {
    private final Sql sql;

    Changes(Sql sql) {
        this.sql = sql;
    }

    public long prepare(
            Loop loop,
            UUID key,
            int round,
            String message,
            Change.Draft draft,
            List<Long> reverts,
            Change.Reach reach) {
        return sql.of(
                        """
                INSERT INTO change (loop_id, key, run, round, state, base_oid, patch, message, files, verification, verify_log, reverts, reach)
                VALUES (?, ?, ?, ?, 'PREPARED', ?, ?, ?, ?::jsonb, ?::jsonb, ?, ?::jsonb, ?::jsonb) RETURNING id""",
                        loop.id(),
                        key,
                        loop.run(),
                        round,
                        draft.baseOid(),
                        draft.patch().bytes(),
                        message,
                        Row.toJson(draft.files()),
                        Row.toJson(draft.verification()),
                        draft.verifyLog(),
                        Row.toJson(reverts),
                        Row.toJson(reach))
                .query(Long.class)
                .single();
    }

    /** The same fixes, on another head. */
    public void replace(Loop loop, Change old, Change.Draft draft) {
        markDiscarded(old);
        long id = prepare(loop, old.key(), old.round(), old.message(), draft, old.reverts(), old.reach());
        if (old.full()) {
            markFull(id);
        }
        sql.of("UPDATE finding SET change_id = ? WHERE loop_id = ? AND change_id = ?", id, loop.id(), old.id())
                .update();
    }

    public void markFull(long id) {
        sql.of("UPDATE change SET is_full = true WHERE id = ?", id).update();
    }

    /** Its findings are unfixed again. */
    public void discard(Loop loop, Change change) {
        markDiscarded(change);
        sql.of(
                        "UPDATE finding SET change_id = NULL, fix_complete = NULL, fix_summary = NULL, rewording = NULL WHERE loop_id = ? AND change_id = ?",
                        loop.id(),
                        change.id())
                .update();
    }

    private void markDiscarded(Change change) {
        sql.of("UPDATE change SET state = 'DISCARDED' WHERE id = ?", change.id())
                .update();
    }

    public void markPushed(Loop loop, Change change, CommitId commit, Instant now) {
        sql.of("UPDATE change SET state = 'PUSHED', pushed_at = ? WHERE id = ?", now, change.id())
                .update();
        setCommit(loop, change, commit);
    }

    public void markOffered(Change change) {
        sql.of("UPDATE change SET state = 'OFFERED' WHERE id = ?", change.id()).update();
    }

    /** Its commit has another id after a rebase. */
    public void setCommit(Loop loop, Change change, CommitId commit) {
        sql.of("UPDATE change SET commit_oid = ? WHERE id = ?", commit, change.id())
                .update();
        sql.of("UPDATE finding SET commit_oid = ? WHERE loop_id = ? AND change_id = ?", commit, loop.id(), change.id())
                .update();
    }

    public void setBaseline(Change change, Checks.Baseline baseline) {
        sql.of("UPDATE change SET baseline = ?::jsonb WHERE id = ?", Row.toJson(baseline), change.id())
                .update();
    }

    /** A person is told that the checks of our latest push failed or hang. */
    public void markChecksReported(long loopId) {
        sql.of("UPDATE change SET checks_reported = true WHERE loop_id = ? AND state = 'PUSHED'", loopId)
                .update();
    }

    /** The checks have passed after all, so a later resume has nothing to waive. */
    public void clearChecksReported(long loopId) {
        sql.of("UPDATE change SET checks_reported = false WHERE loop_id = ? AND checks_reported", loopId)
                .update();
    }

    public void waiveReportedChecks(long loopId) {
        sql.of("UPDATE change SET baseline = NULL WHERE loop_id = ? AND checks_reported", loopId)
                .update();
    }

    public void setFate(long id, Change.Fate fate) {
        sql.of("UPDATE change SET fate = ? WHERE id = ?", fate, id).update();
    }

    public String verifyLogOf(Change change) {
        return sql.of("SELECT verify_log FROM change WHERE id = ?", change.id())
                .query(String.class)
                .single();
    }

    public Patch patchOf(Change change) {
        return sql.of("SELECT patch FROM change WHERE id = ?", change.id())
                .query(Row.as(row -> row.patch("patch")))
                .single();
    }

    public List<Change> of(long loopId) {
        return sql.of(
                        "SELECT id, key, run, round, state, base_oid, message, files, verification, commit_oid, pushed_at, reverts, fate, reach, is_full, baseline FROM change WHERE loop_id = ? ORDER BY id",
                        loopId)
                .query(Row.as(row -> new Change(
                        row.id("id"),
                        row.uuid("key"),
                        row.number("run"),
                        row.number("round"),
                        row.constant("state", Change.State.class),
                        row.commitId("base_oid"),
                        row.text("message"),
                        row.jsonList("files", FileStat.class),
                        row.json("verification", Verification.class),
                        row.commitIdOrNull("commit_oid"),
                        row.instantOrNull("pushed_at"),
                        row.jsonList("reverts", Long.class),
                        row.constant("fate", Change.Fate.class),
                        requireNonNullElse(row.jsonOrNull("reach", Change.Reach.class), Change.Reach.UNKNOWN),
                        row.flag("is_full"),
                        row.jsonOrNull("baseline", Checks.Baseline.class))))
                .list();
    }
}

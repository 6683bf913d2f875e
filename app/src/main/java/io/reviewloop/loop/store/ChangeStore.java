package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.build.Verification;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Component;

/**
 * Stores each round's patch, from verification to push. Callers must hold a transaction, because the findings that a
 * change fixes are updated with it.
 */
@Component
public class ChangeStore {
    private final SqlClient sql;

    ChangeStore(SqlClient sql) {
        this.sql = sql;
    }

    public long prepare(
            Loop loop,
            UUID key,
            int round,
            String message,
            Change.Draft draft,
            List<Long> reverts,
            Change.ScopeExcess reach) {
        return sql.prepare(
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
                        ResultRow.toJson(draft.files()),
                        ResultRow.toJson(draft.verification()),
                        draft.verifyLog(),
                        ResultRow.toJson(reverts),
                        ResultRow.toJson(reach))
                .query(Long.class)
                .single();
    }

    /** Replaces a change with one that applies the same fixes to another head commit. */
    public void replace(Loop loop, Change old, Change.Draft draft) {
        markDiscarded(old);
        long id = prepare(loop, old.key(), old.round(), old.message(), draft, old.reverts(), old.reach());
        if (old.full()) {
            markFull(id);
        }
        sql.prepare("UPDATE finding SET change_id = ? WHERE loop_id = ? AND change_id = ?", id, loop.id(), old.id())
                .update();
    }

    public void markFull(long id) {
        sql.prepare("UPDATE change SET is_full = true WHERE id = ?", id).update();
    }

    /** Discards a change and marks its findings as not fixed. */
    public void discard(Loop loop, Change change) {
        markDiscarded(change);
        sql.prepare(
                        "UPDATE finding SET change_id = NULL, fix_complete = NULL, fix_summary = NULL, rewording = NULL WHERE loop_id = ? AND change_id = ?",
                        loop.id(),
                        change.id())
                .update();
    }

    private void markDiscarded(Change change) {
        sql.prepare("UPDATE change SET state = 'DISCARDED' WHERE id = ?", change.id())
                .update();
    }

    public void markPushed(Loop loop, Change change, CommitId commit, Instant now) {
        sql.prepare("UPDATE change SET state = 'PUSHED', pushed_at = ? WHERE id = ?", now, change.id())
                .update();
        setCommit(loop, change, commit);
    }

    public void markOffered(Change change) {
        sql.prepare("UPDATE change SET state = 'OFFERED' WHERE id = ?", change.id())
                .update();
    }

    /** Sets the commit id of a change and its findings. A rebase gives the commit a new id. */
    public void setCommit(Loop loop, Change change, CommitId commit) {
        sql.prepare("UPDATE change SET commit_oid = ? WHERE id = ?", commit, change.id())
                .update();
        sql.prepare(
                        "UPDATE finding SET commit_oid = ? WHERE loop_id = ? AND change_id = ?",
                        commit,
                        loop.id(),
                        change.id())
                .update();
    }

    public void setBaseline(Change change, Checks.Baseline baseline) {
        sql.prepare("UPDATE change SET baseline = ?::jsonb WHERE id = ?", ResultRow.toJson(baseline), change.id())
                .update();
    }

    /** Records that a person was told that the checks of our latest push failed or are stuck. */
    public void markChecksReported(long loopId) {
        sql.prepare("UPDATE change SET checks_reported = true WHERE loop_id = ? AND state = 'PUSHED'", loopId)
                .update();
    }

    /** Called when the reported checks pass after all, so that a later resume has nothing to waive. */
    public void clearChecksReported(long loopId) {
        sql.prepare("UPDATE change SET checks_reported = false WHERE loop_id = ? AND checks_reported", loopId)
                .update();
    }

    public void waiveReportedChecks(long loopId) {
        sql.prepare("UPDATE change SET baseline = NULL WHERE loop_id = ? AND checks_reported", loopId)
                .update();
    }

    public void setFate(long id, Change.RevertState fate) {
        sql.prepare("UPDATE change SET fate = ? WHERE id = ?", fate, id).update();
    }

    public String getVerifyLog(Change change) {
        return sql.prepare("SELECT verify_log FROM change WHERE id = ?", change.id())
                .query(String.class)
                .single();
    }

    public Patch getPatch(Change change) {
        return sql.prepare("SELECT patch FROM change WHERE id = ?", change.id())
                .query(ResultRow.mapper(row -> new Patch(row.bytes("patch"))))
                .single();
    }

    public List<Change> findByLoop(long loopId) {
        return sql.prepare(
                        "SELECT id, key, run, round, state, base_oid, message, files, verification, commit_oid, pushed_at, reverts, fate, reach, is_full, baseline FROM change WHERE loop_id = ? ORDER BY id",
                        loopId)
                .query(ResultRow.mapper(row -> new Change(
                        row.id("id"),
                        row.uuid("key"),
                        row.intValue("run"),
                        row.intValue("round"),
                        row.enumValue("state", Change.State.class),
                        row.commitId("base_oid"),
                        row.text("message"),
                        row.jsonList("files", FileStat.class),
                        row.json("verification", Verification.class),
                        row.commitIdOrNull("commit_oid"),
                        row.instantOrNull("pushed_at"),
                        row.jsonList("reverts", Long.class),
                        row.enumValue("fate", Change.RevertState.class),
                        requireNonNullElse(
                                row.jsonOrNull("reach", Change.ScopeExcess.class), Change.ScopeExcess.UNKNOWN),
                        row.booleanValue("is_full"),
                        row.jsonOrNull("baseline", Checks.Baseline.class))))
                .list();
    }
}

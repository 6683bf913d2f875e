package io.reviewloop.ledger;

import io.reviewloop.model.Change;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Patch;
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

    public long prepare(Loop loop, UUID key, int round, String message, Change.Draft draft) {
        return sql.of(
                        """
                INSERT INTO change (loop_id, key, run, round, state, base_oid, patch, message, files, verified_with, verify_log)
                VALUES (?, ?, ?, ?, 'PREPARED', ?, ?, ?, ?::jsonb, ?::jsonb, ?) RETURNING id""",
                        loop.id(),
                        key,
                        loop.run(),
                        round,
                        draft.baseOid(),
                        draft.patch().bytes(),
                        message,
                        Row.JSON.writeValueAsString(draft.files()),
                        Row.JSON.writeValueAsString(draft.verifiedWith()),
                        draft.verifyLog())
                .query(Long.class)
                .single();
    }

    /** The same fixes, on another head. */
    public void replace(Loop loop, Change old, Change.Draft draft) {
        markDiscarded(old);
        long id = prepare(loop, old.key(), old.round(), old.message(), draft);
        sql.of("UPDATE finding SET change_id = ? WHERE loop_id = ? AND change_id = ?", id, loop.id(), old.id())
                .update();
    }

    /** Its findings are unfixed again. */
    public void discard(Loop loop, Change change) {
        markDiscarded(change);
        sql.of(
                        "UPDATE finding SET change_id = NULL, fix_complete = NULL, fix_summary = NULL WHERE loop_id = ? AND change_id = ?",
                        loop.id(),
                        change.id())
                .update();
    }

    private void markDiscarded(Change change) {
        sql.of("UPDATE change SET state = 'DISCARDED' WHERE id = ?", change.id())
                .update();
    }

    public void markPushed(Loop loop, Change change, String commit, Instant now) {
        sql.of(
                        "UPDATE change SET state = 'PUSHED', commit_oid = ?, pushed_at = ? WHERE id = ?",
                        commit,
                        now,
                        change.id())
                .update();
        sql.of("UPDATE finding SET commit_oid = ? WHERE loop_id = ? AND change_id = ?", commit, loop.id(), change.id())
                .update();
    }

    public String verifyLogOf(Change change) {
        return sql.of("SELECT verify_log FROM change WHERE id = ?", change.id())
                .query(String.class)
                .single();
    }

    public Patch patchOf(Change change) {
        return sql.of("SELECT patch FROM change WHERE id = ?", change.id())
                .query(Row.as(row -> new Patch(row.result().getBytes("patch"))))
                .single();
    }

    public List<Change> of(long loopId) {
        return sql.of(
                        "SELECT id, key, run, round, state, base_oid, message, files, verified_with, commit_oid, pushed_at FROM change WHERE loop_id = ? ORDER BY id",
                        loopId)
                .query(Row.as(row -> new Change(
                        row.id("id"),
                        UUID.fromString(row.text("key")),
                        row.number("run"),
                        row.number("round"),
                        Change.State.valueOf(row.text("state")),
                        row.text("base_oid"),
                        row.text("message"),
                        row.jsonList("files", FileStat.class),
                        row.jsonList("verified_with", String.class),
                        row.textOrNull("commit_oid"),
                        row.instantOrNull("pushed_at"))))
                .list();
    }
}

package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Change;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.build.Verification;
import java.util.List;
import org.springframework.stereotype.Component;

/** Stores each round's patch, from verification to push. */
@Component
public record ChangeStore(SqlClient sql) {

    void add(long loopId, Change change, Change.Draft draft, List<Finding> fixed) {
        sql.prepare(
                        """
                        INSERT INTO change (id, loop_id, key, run, round, state, base_oid, patch, message, files, verification, verify_log, reverts, reach, is_full, fixes, last_build_id)
                        OVERRIDING SYSTEM VALUE VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?::jsonb, ?, ?::jsonb, ?::jsonb, ?, ?::jsonb,
                            (SELECT max(id) FROM build_log WHERE loop_id = ?))""",
                        change.id(),
                        loopId,
                        change.key(),
                        change.run(),
                        change.round(),
                        change.state(),
                        change.baseOid(),
                        draft.patch().bytes(),
                        change.message(),
                        ResultRow.toJson(change.files()),
                        ResultRow.toJson(change.verification()),
                        draft.verifyLog(),
                        ResultRow.toJson(change.reverts()),
                        ResultRow.toJson(change.reach()),
                        change.full(),
                        ResultRow.toJson(fixed.stream().map(Change.Fix::of).toList()),
                        loopId)
                .update();
    }

    /** This is not an upsert, because a {@link Change} holds neither its patch nor its build log. */
    void update(Change change) {
        sql.prepare(
                        "UPDATE change SET state = ?, commit_oid = ?, pushed_at = ?, fate = ?, baseline = ?::jsonb, checks_reported = ? WHERE id = ?",
                        change.state(),
                        change.commit(),
                        change.pushedAt(),
                        change.revertState(),
                        ResultRow.toJson(change.baseline()),
                        change.checksReported(),
                        change.id())
                .update();
    }

    public void setCommitMessage(Change change, String message) {
        sql.prepare("UPDATE change SET commit_message = ? WHERE id = ?", message, change.id())
                .update();
    }

    public Change.Details getDetails(Change change) {
        return sql.prepare(
                        "SELECT patch, commit_message, verify_log, coalesce(fixes, '[]') AS fixes, coalesce(last_build_id, 0) AS last_build_id FROM change WHERE id = ?",
                        change.id())
                .query(ResultRow.mapper(row -> new Change.Details(
                        new Patch(row.bytes("patch")),
                        row.textOrNull("commit_message"),
                        row.text("verify_log"),
                        row.jsonList("fixes", Change.Fix.class),
                        row.longValue("last_build_id"))))
                .single();
    }

    public Patch getPatch(Change change) {
        return sql.prepare("SELECT patch FROM change WHERE id = ?", change.id())
                .query(ResultRow.mapper(row -> new Patch(row.bytes("patch"))))
                .single();
    }

    public List<Change> findByLoop(long loopId) {
        return sql.list(ofLoop(loopId));
    }

    static Query<Change> ofLoop(long loopId) {
        return Query.of(
                "SELECT id, key, run, round, state, base_oid, message, files, verification, commit_oid, pushed_at, reverts, fate, reach, is_full, baseline, checks_reported FROM change WHERE loop_id = ? ORDER BY id",
                row -> new Change(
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
                        row.jsonOrNull("baseline", Checks.Baseline.class),
                        row.booleanValue("checks_reported")),
                loopId);
    }
}

package io.reviewloop.ledger;

import io.reviewloop.model.Deed;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.WorkerFailure;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What was given to the coding agent, recorded before it is asked and kept with what came of it. */
@Component
public class Errands {
    private static final String SELECT =
            "SELECT errand.*, owner, name, number FROM errand JOIN loop ON loop.id = loop_id ";

    private final Sql sql;
    private final Journal journal;

    Errands(Sql sql, Journal journal) {
        this.sql = sql;
        this.journal = journal;
    }

    /** Puts a write to GitHub for this errand into its loop's record. */
    public void noteWrite(String branch, String summary) {
        sql.of("SELECT loop_id FROM errand WHERE branch = ?", branch)
                .query(Long.class)
                .optional()
                .ifPresent(loopId -> journal.add(loopId, Deed.write(summary).with("subject", branch)));
    }

    /** The errand for this work that the agent may have been given, unless an earlier run has used it up. */
    public Optional<Errand> asked(Loop loop, String work) {
        return sql.of(
                        SELECT
                                + "WHERE loop_id = ? AND work = ? AND asked_at IS NOT NULL AND (used_in_run IS NULL OR used_in_run = ?)",
                        loop.id(),
                        work,
                        loop.run())
                .query(Row.as(Errands::read))
                .optional();
    }

    public Optional<Errand> find(String branch) {
        return sql.of(SELECT + "WHERE branch = ?", branch)
                .query(Row.as(Errands::read))
                .optional();
    }

    /** The scratch branches of those that are not closed. */
    public List<String> open() {
        return sql.of("SELECT branch FROM errand WHERE NOT closed ORDER BY planned_at")
                .query(Row.as(row -> row.text("branch")))
                .list();
    }

    /** Comes before the push of its branch. It replaces a plan that a crash cut short, but never one that was asked for. */
    public boolean plan(Loop loop, String work, Errand errand) {
        return sql.of("""
                INSERT INTO errand (branch, loop_id, work, start_oid, head_branch, planned_at) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (branch) DO UPDATE SET start_oid = excluded.start_oid, planned_at = excluded.planned_at, closed = false
                WHERE errand.asked_at IS NULL""", errand.branch(), loop.id(), work, errand.start(), errand.headBranch(), errand.plannedAt())
                        .update()
                == 1;
    }

    /** Whether the caller may send the request: only one ever may, and only while this run goes on and may write. */
    public boolean claimAsking(Loop loop, String branch, Instant now) {
        return sql.of("""
                UPDATE errand SET asked_at = ? FROM loop
                WHERE branch = ? AND asked_at IS NULL AND loop.id = loop_id AND run = ? AND state = ? AND mode <> ?""", now, branch, loop.run(), LoopState.ACTIVE, Mode.DRY_RUN)
                        .update()
                == 1;
    }

    /** For a request that GitHub turned down. */
    public void takeBackAsking(String branch) {
        sql.of("UPDATE errand SET asked_at = NULL WHERE branch = ?", branch).update();
    }

    public void forgetIfUnasked(String branch) {
        sql.of("DELETE FROM errand WHERE branch = ? AND asked_at IS NULL", branch)
                .update();
    }

    public void setTask(String branch, String taskId) {
        sql.of("UPDATE errand SET task_id = ? WHERE branch = ?", taskId, branch).update();
    }

    /** The first outcome stands: a node that comes second may find the branches gone. */
    public void end(String branch, Errand.Outcome outcome) {
        String where = " WHERE branch = ? AND patch IS NULL AND failure IS NULL";
        if (outcome instanceof Errand.Outcome.Done done) {
            sql.of(
                            "UPDATE errand SET patch = ?, report = ?" + where,
                            done.patch().bytes(),
                            Prose.storable(done.report()),
                            branch)
                    .update();
        } else if (outcome instanceof Errand.Outcome.Failed failed) {
            sql.of(
                            "UPDATE errand SET failure = ?, failure_kind = ?, failure_output = ?" + where,
                            Prose.storable(failed.failure().reason()),
                            failed.failure().kind(),
                            Prose.storable(failed.failure().output()),
                            branch)
                    .update();
        }
    }

    public void markUsed(String branch, Loop loop) {
        sql.of("UPDATE errand SET used_in_run = ? WHERE branch = ?", loop.run(), branch)
                .update();
    }

    public void close(String branch) {
        sql.of("UPDATE errand SET closed = true WHERE branch = ?", branch).update();
    }

    private static Errand read(Row row) throws SQLException {
        return new Errand(
                row.text("branch"),
                new PullRequestRef(row.text("owner"), row.text("name"), row.number("number")),
                row.commitId("start_oid"),
                row.text("head_branch"),
                row.instant("planned_at"),
                row.instantOrNull("asked_at"),
                row.textOrNull("task_id"),
                outcome(row));
    }

    private static Errand.@Nullable Outcome outcome(Row row) throws SQLException {
        Patch patch = row.patchOrNull("patch");
        if (patch != null) {
            return new Errand.Outcome.Done(patch, row.text("report"));
        }
        String failure = row.textOrNull("failure");
        return failure == null
                ? null
                : new Errand.Outcome.Failed(new WorkerFailure(
                        row.constant("failure_kind", WorkerFailure.Kind.class), failure, row.text("failure_output")));
    }
}

package io.reviewloop.loop.codingagent;

import static io.reviewloop.platform.messages.TextFormat.replaceNul;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.workspace.Patch;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Stores coding agent tasks. A task is recorded before it is requested, and is kept with its outcome. */
@Component
public record CodingAgentTaskStore(SqlClient sql, AuditRecordStore auditRecords) {
    /** Adds a write to GitHub that was made for this task to the loop's audit record. */
    public void auditWrite(String branch, String summary) {
        AuditEvent event = AuditEvent.write(summary).with("subject", branch);
        find(branch).ifPresent(task -> auditRecords.add(task.loopId(), event));
    }

    /** Finds the task for this work that may have been sent, unless an earlier run has used its outcome. */
    public Optional<CodingAgentTask> findRequested(Loop loop, String workKey) {
        return findWhere(
                "loop_id = ? AND work = ? AND asked_at IS NOT NULL AND (used_in_run IS NULL OR used_in_run = ?)",
                loop.id(),
                workKey,
                loop.run());
    }

    /** Finds a task of the loop that may have been sent to the agent, and has no outcome yet. */
    public Optional<CodingAgentTask> findRunning(long loopId) {
        return findWhere("loop_id = ? AND asked_at IS NOT NULL AND patch IS NULL AND failure IS NULL LIMIT 1", loopId);
    }

    public Optional<CodingAgentTask> find(String branch) {
        return findWhere("branch = ?", branch);
    }

    private Optional<CodingAgentTask> findWhere(String condition, Object... parameters) {
        String select = "SELECT errand.*, owner, name, number FROM errand JOIN loop ON loop.id = loop_id WHERE ";
        return sql.prepare(select + condition, parameters)
                .query(ResultRow.mapper(CodingAgentTaskStore::mapRow))
                .optional();
    }

    public Map<String, List<String>> listOpenBranchesByOwner() {
        return sql
                .prepare(
                        "SELECT lower(owner) AS owner, branch FROM errand JOIN loop ON loop.id = loop_id WHERE NOT closed ORDER BY planned_at")
                .query(ResultRow.mapper(row -> Map.entry(row.text("owner"), row.text("branch"))))
                .list()
                .stream()
                .collect(Collectors.groupingBy(
                        Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
    }

    /** Records a task before its push. It replaces a plan that a crash interrupted, but never a requested task. */
    public boolean savePlan(Loop loop, String workKey, CodingAgentTask task) {
        String upsert = """
                INSERT INTO errand (branch, loop_id, work, start_oid, head_branch, planned_at) VALUES (?, ?, ?, ?, ?, ?)
                ON CONFLICT (branch) DO UPDATE SET start_oid = excluded.start_oid, planned_at = excluded.planned_at, closed = false
                WHERE errand.asked_at IS NULL""";
        Object[] values = {task.branch(), loop.id(), workKey, task.startCommit(), task.headBranch(), task.plannedAt()};
        return sql.prepare(upsert, values).update() == 1;
    }

    /** Only one caller may ever send the request, and only while this run is active and is not a dry run. */
    public boolean claimRequest(Loop loop, String branch, Instant now) {
        return sql.prepare("""
                UPDATE errand SET asked_at = ? FROM loop
                WHERE branch = ? AND asked_at IS NULL AND loop.id = loop_id AND run = ? AND state = ? AND mode <> ?""", now, branch, loop.run(), LoopState.ACTIVE, Mode.DRY_RUN)
                        .update()
                == 1;
    }

    /** Releases the claim after GitHub has rejected the request. */
    public void releaseRequestClaim(String branch) {
        sql.prepare("UPDATE errand SET asked_at = NULL WHERE branch = ?", branch)
                .update();
    }

    public void deleteIfNotRequested(String branch) {
        sql.prepare("DELETE FROM errand WHERE branch = ? AND asked_at IS NULL", branch)
                .update();
    }

    public void setTaskId(String branch, String taskId) {
        sql.prepare("UPDATE errand SET task_id = ? WHERE branch = ?", taskId, branch)
                .update();
    }

    /** The first outcome stands, because a second node may find that the branches have been deleted. */
    public void saveOutcome(String branch, CodingAgentTask.Outcome outcome) {
        String where = " WHERE branch = ? AND patch IS NULL AND failure IS NULL";
        if (outcome instanceof CodingAgentTask.Outcome.Done done) {
            String update = "UPDATE errand SET patch = ?, report = ?" + where;
            sql.prepare(update, done.patch().bytes(), replaceNul(done.report()), branch)
                    .update();
        } else if (outcome instanceof CodingAgentTask.Outcome.Failed failed) {
            WorkerFailure failure = failed.failure();
            String update = "UPDATE errand SET failure = ?, failure_kind = ?, failure_output = ?" + where;
            sql.prepare(update, replaceNul(failure.reason()), failure.kind(), replaceNul(failure.output()), branch)
                    .update();
        }
    }

    public void markUsed(String branch, Loop loop) {
        sql.prepare("UPDATE errand SET used_in_run = ? WHERE branch = ?", loop.run(), branch)
                .update();
    }

    public void close(String branch) {
        sql.prepare("UPDATE errand SET closed = true WHERE branch = ?", branch).update();
    }

    private static CodingAgentTask mapRow(ResultRow row) throws SQLException {
        return new CodingAgentTask(
                row.text("branch"),
                row.id("loop_id"),
                new PullRequestRef(row.text("owner"), row.text("name"), row.intValue("number")),
                row.commitId("start_oid"),
                row.text("head_branch"),
                row.instant("planned_at"),
                row.instantOrNull("asked_at"),
                row.textOrNull("task_id"),
                outcome(row));
    }

    private static CodingAgentTask.@Nullable Outcome outcome(ResultRow row) throws SQLException {
        byte[] patch = row.bytesOrNull("patch");
        if (patch != null) {
            return new CodingAgentTask.Outcome.Done(new Patch(patch), row.text("report"));
        }
        String failure = row.textOrNull("failure");
        return failure == null
                ? null
                : new CodingAgentTask.Outcome.Failed(new WorkerFailure(
                        row.enumValue("failure_kind", WorkerFailure.Kind.class), failure, row.text("failure_output")));
    }
}

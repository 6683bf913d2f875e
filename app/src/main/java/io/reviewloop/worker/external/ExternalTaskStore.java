package io.reviewloop.worker.external;

import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.workspace.Patch;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Stores the tasks of the external worker. A caller that changes a task must hold the lock on its loop's row. */
@Component
public record ExternalTaskStore(SqlClient sql) {

    /** Replaces the loop's open task. If the open task asks the same question, it is kept along with its claim. */
    public void publish(long loopId, ExternalTask.Question question, String step, Instant now) {
        sql.prepare(
                        "UPDATE agent_task SET state = 'WITHDRAWN' WHERE loop_id = ? AND state = 'OPEN' AND question <> ?",
                        loopId,
                        question.key())
                .update();
        sql.prepare("""
                INSERT INTO agent_task (loop_id, kind, question, step, head_oid, input, state, created_at)
                VALUES (?, ?, ?, ?, ?, ?, 'OPEN', ?)
                ON CONFLICT (loop_id) WHERE state = 'OPEN' DO UPDATE SET step = excluded.step""", loopId, question.kind(), question.key(), step, question.head(), question.input(), now)
                .update();
    }

    public Optional<ExternalTask> find(long id) {
        return sql.prepare("SELECT * FROM agent_task WHERE id = ?", id)
                .query(ResultRow.mapper(ExternalTaskStore::mapRow))
                .optional();
    }

    public Optional<ExternalTask> findOpenByLoop(long loopId) {
        return sql.prepare("SELECT * FROM agent_task WHERE loop_id = ? AND state = 'OPEN'", loopId)
                .query(ResultRow.mapper(ExternalTaskStore::mapRow))
                .optional();
    }

    /** Lists the open tasks of active loops, oldest first. */
    public List<ExternalTask> listOpen(VisibleRepositories visible, long afterId, int limit) {
        return sql.prepare("""
                SELECT task.* FROM agent_task task JOIN loop ON loop.id = loop_id
                WHERE task.state = 'OPEN' AND loop.state = 'ACTIVE' AND %s AND task.id > ? ORDER BY task.id LIMIT ?""".formatted(VisibilitySql.LOOP), visible, afterId, limit)
                .query(ResultRow.mapper(ExternalTaskStore::mapRow))
                .list();
    }

    /** Lists the active loops whose open task is unclaimed, longest waiting first. */
    public List<Long> findLoopsWithUnclaimedTask(VisibleRepositories visible, Instant now) {
        return sql.prepare("""
                SELECT loop_id FROM agent_task task JOIN loop ON loop.id = loop_id
                WHERE task.state = 'OPEN' AND loop.state = 'ACTIVE' AND (claimed_until IS NULL OR claimed_until <= ?)
                  AND %s ORDER BY task.id""".formatted(VisibilitySql.LOOP), now, visible)
                .query(ResultRow.mapper(row -> row.id("loop_id")))
                .list();
    }

    public void setClaim(long id, ExternalTask.Claim claim) {
        sql.prepare("UPDATE agent_task SET claim = ?, claimed_until = ? WHERE id = ?", claim.token(), claim.until(), id)
                .update();
    }

    public void release(long id) {
        sql.prepare("UPDATE agent_task SET claim = NULL, claimed_until = NULL WHERE id = ?", id)
                .update();
    }

    public void answer(long id, ExternalTask.Answer answer) {
        sql.prepare(
                        "UPDATE agent_task SET state = 'ANSWERED', answer = ?, patch = ? WHERE id = ?",
                        answer.json(),
                        answer.patch().bytes(),
                        id)
                .update();
    }

    public Optional<ExternalTask.Answer> findAnswer(String key) {
        return sql.prepare(
                        "SELECT answer, patch FROM agent_task WHERE question = ? AND state = 'ANSWERED' ORDER BY id LIMIT 1",
                        key)
                .query(ResultRow.mapper(
                        row -> new ExternalTask.Answer(row.text("answer"), new Patch(row.bytes("patch")))))
                .optional();
    }

    /** Also deletes the tasks' input and patch, because their results are now stored with the loop. */
    public void markAnswersUsed(long loopId, ExternalTask.Kind kind) {
        sql.prepare(
                        "UPDATE agent_task SET state = 'USED', input = '{}', patch = NULL WHERE loop_id = ? AND kind = ? AND state = 'ANSWERED'",
                        loopId,
                        kind)
                .update();
    }

    public void withdraw(long loopId) {
        sql.prepare("UPDATE agent_task SET state = 'WITHDRAWN' WHERE loop_id = ? AND state = 'OPEN'", loopId)
                .update();
    }

    private static ExternalTask mapRow(ResultRow row) throws SQLException {
        String claim = row.textOrNull("claim");
        return new ExternalTask(
                row.id("id"),
                row.id("loop_id"),
                new ExternalTask.Question(
                        row.enumValue("kind", ExternalTask.Kind.class),
                        row.text("question"),
                        row.commitId("head_oid"),
                        row.text("input")),
                row.text("step"),
                row.enumValue("state", ExternalTask.State.class),
                claim == null ? null : new ExternalTask.Claim(claim, row.instant("claimed_until")),
                row.instant("created_at"));
    }
}

package io.reviewloop.ledger;

import io.reviewloop.model.OutsideTask;
import io.reviewloop.model.Visibility;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The external worker's tasks. Whoever changes one holds its loop's row. */
@Component
public class OutsideTasks {
    private final Sql sql;

    OutsideTasks(Sql sql) {
        this.sql = sql;
    }

    /** Takes the place of the loop's open task. If that asks the same, it stays, with its claim. */
    public void ask(long loopId, OutsideTask.Question question, String step, Instant now) {
        sql.of(
                        "UPDATE agent_task SET state = 'WITHDRAWN' WHERE loop_id = ? AND state = 'OPEN' AND question <> ?",
                        loopId,
                        question.key())
                .update();
        sql.of("""
                INSERT INTO agent_task (loop_id, kind, question, step, head_oid, input, state, created_at)
                VALUES (?, ?, ?, ?, ?, ?, 'OPEN', ?)
                ON CONFLICT (loop_id) WHERE state = 'OPEN' DO UPDATE SET step = excluded.step""", loopId, question.kind(), question.key(), step, question.head(), question.input(), now)
                .update();
    }

    public Optional<OutsideTask> find(long id) {
        return sql.of("SELECT * FROM agent_task WHERE id = ?", id)
                .query(Row.as(OutsideTasks::read))
                .optional();
    }

    public Optional<OutsideTask> openOf(long loopId) {
        return sql.of("SELECT * FROM agent_task WHERE loop_id = ? AND state = 'OPEN'", loopId)
                .query(Row.as(OutsideTasks::read))
                .optional();
    }

    /** The open tasks of active loops, oldest first. */
    public List<OutsideTask> open(Visibility visible, long afterId, int limit) {
        return sql.of("""
                SELECT task.* FROM agent_task task JOIN loop ON loop.id = loop_id
                WHERE task.state = 'OPEN' AND loop.state = 'ACTIVE' AND %s AND task.id > ? ORDER BY task.id LIMIT ?""".formatted(Visible.LOOP), visible, afterId, limit)
                .query(Row.as(OutsideTasks::read))
                .list();
    }

    /** The active loops whose open task nobody holds, the longest waiting first. */
    public List<Long> loopsUnattended(Visibility visible, Instant now) {
        return sql.of("""
                SELECT loop_id FROM agent_task task JOIN loop ON loop.id = loop_id
                WHERE task.state = 'OPEN' AND loop.state = 'ACTIVE' AND (claimed_until IS NULL OR claimed_until <= ?)
                  AND %s ORDER BY task.id""".formatted(Visible.LOOP), now, visible)
                .query(Row.as(row -> row.id("loop_id")))
                .list();
    }

    public void setClaim(long id, OutsideTask.Claim claim) {
        sql.of("UPDATE agent_task SET claim = ?, claimed_until = ? WHERE id = ?", claim.token(), claim.until(), id)
                .update();
    }

    public void release(long id) {
        sql.of("UPDATE agent_task SET claim = NULL, claimed_until = NULL WHERE id = ?", id)
                .update();
    }

    public void answer(long id, OutsideTask.Answer answer) {
        sql.of(
                        "UPDATE agent_task SET state = 'ANSWERED', answer = ?, patch = ? WHERE id = ?",
                        answer.json(),
                        answer.patch().bytes(),
                        id)
                .update();
    }

    public Optional<OutsideTask.Answer> answerTo(String key) {
        return sql.of(
                        "SELECT answer, patch FROM agent_task WHERE question = ? AND state = 'ANSWERED' ORDER BY id LIMIT 1",
                        key)
                .query(Row.as(row -> new OutsideTask.Answer(row.text("answer"), row.patch("patch"))))
                .optional();
    }

    /** The ledger has what came of these answers, so their bulk goes. */
    public void useUp(long loopId, OutsideTask.Kind kind) {
        sql.of(
                        "UPDATE agent_task SET state = 'USED', input = '{}', patch = NULL WHERE loop_id = ? AND kind = ? AND state = 'ANSWERED'",
                        loopId,
                        kind)
                .update();
    }

    public void withdraw(long loopId) {
        sql.of("UPDATE agent_task SET state = 'WITHDRAWN' WHERE loop_id = ? AND state = 'OPEN'", loopId)
                .update();
    }

    private static OutsideTask read(Row row) throws SQLException {
        String claim = row.textOrNull("claim");
        return new OutsideTask(
                row.id("id"),
                row.id("loop_id"),
                new OutsideTask.Question(
                        row.constant("kind", OutsideTask.Kind.class),
                        row.text("question"),
                        row.commitId("head_oid"),
                        row.text("input")),
                row.text("step"),
                row.constant("state", OutsideTask.State.class),
                claim == null ? null : new OutsideTask.Claim(claim, row.instant("claimed_until")),
                row.instant("created_at"));
    }
}

package io.reviewloop.ledger;

import io.reviewloop.model.Finding;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Prose;
import io.reviewloop.model.WorkerFailure;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** The failed runs of workers, by the loop's run and a digest of the task. */
@Component
public class WorkerFailures {
    private final Sql sql;

    WorkerFailures(Sql sql) {
        this.sql = sql;
    }

    /** It needs no fence: the try was made, whichever pass made it. */
    public void add(Loop loop, UUID task, WorkerFailure failure) {
        sql.of(
                        "INSERT INTO worker_failure (loop_id, run, task, kind, reason, output) VALUES (?, ?, ?, ?, ?, ?)",
                        loop.id(),
                        loop.run(),
                        task,
                        failure.kind(),
                        Prose.storable(failure.reason()),
                        failure.output())
                .update();
    }

    /** The task's failures in the loop's current run, oldest first. */
    public List<WorkerFailure> of(Loop loop, UUID task) {
        return sql.of(
                        "SELECT * FROM worker_failure WHERE loop_id = ? AND run = ? AND task = ? ORDER BY id",
                        loop.id(),
                        loop.run(),
                        task)
                .query(Row.as(row -> new WorkerFailure(
                        row.constant("kind", WorkerFailure.Kind.class), row.text("reason"), row.text("output"))))
                .list();
    }

    /** The worker's own words for the failure that the loop's reason quotes, if it quotes one. */
    public Optional<String> outputBehindReasonOf(Loop loop) {
        return sql.of(
                        "SELECT output FROM worker_failure WHERE loop_id = ? AND run = ? AND strpos(?, reason) > 0 ORDER BY id DESC LIMIT 1",
                        loop.id(),
                        loop.run(),
                        loop.status().reason())
                .query(Row.as(row -> row.text("output")))
                .optional()
                .filter(output -> !output.isEmpty());
    }

    /** Has a finding that was escalated for a worker's failure triaged again. The new revision gives it one more reply. */
    public void forgetEscalation(Finding finding) {
        sql.of("""
                        UPDATE finding SET revision = revision + 1, action = NULL, rule = NULL, rationale = NULL,
                            answered_at = NULL, answer_url = NULL, announced = false
                        WHERE id = ?""", finding.id()).update();
    }
}

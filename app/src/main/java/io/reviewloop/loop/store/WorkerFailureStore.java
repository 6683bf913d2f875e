package io.reviewloop.loop.store;

import io.reviewloop.loop.Loop;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.WorkerFailure;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Stores failed worker attempts, keyed by the loop's run and a digest of the task. */
@Component
public record WorkerFailureStore(SqlClient sql) {

    /** Needs no fence, because the attempt counts whichever pass made it. */
    public void add(Loop loop, UUID taskDigest, WorkerFailure failure) {
        sql.prepare(
                        "INSERT INTO worker_failure (loop_id, run, task, kind, reason, output) VALUES (?, ?, ?, ?, ?, ?)",
                        loop.id(),
                        loop.run(),
                        taskDigest,
                        failure.kind(),
                        TextFormat.replaceNul(failure.reason()),
                        failure.output())
                .update();
    }

    /** Lists the task's failures in the loop's current run, oldest first. */
    public List<WorkerFailure> findByTask(Loop loop, UUID taskDigest) {
        return sql.prepare(
                        "SELECT * FROM worker_failure WHERE loop_id = ? AND run = ? AND task = ? ORDER BY id",
                        loop.id(),
                        loop.run(),
                        taskDigest)
                .query(ResultRow.mapper(row -> new WorkerFailure(
                        row.enumValue("kind", WorkerFailure.Kind.class), row.text("reason"), row.text("output"))))
                .list();
    }

    /** Returns the worker's output for its latest failure in the loop's current run. */
    public Optional<String> findLatestOutput(Loop loop) {
        return sql.prepare(
                        "SELECT output FROM worker_failure WHERE loop_id = ? AND run = ? ORDER BY id DESC LIMIT 1",
                        loop.id(),
                        loop.run())
                .query(ResultRow.mapper(row -> row.text("output")))
                .optional()
                .filter(output -> !output.isEmpty());
    }
}

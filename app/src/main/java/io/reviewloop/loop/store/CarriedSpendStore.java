package io.reviewloop.loop.store;

import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.platform.database.SqlClient;
import java.time.Instant;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Enters what earlier runs have spent into the temporary database of a run, so that its caps and totals include it. */
@Component
public record CarriedSpendStore(SqlClient sql) {

    private static final int MAX_MODEL_RUNS = 10_000;

    /** The rows have no date of their own, so that they do not count towards today's cap. */
    public void add(Loop loop, CarriedState earlier) {
        CarriedState.Used used = earlier.used();
        sql.prepare(
                        "INSERT INTO spend (loop_id, reviewer, run, dollars, reserved, spent_at) VALUES (?, '', ?, ?, false, ?)",
                        loop.id(),
                        loop.run(),
                        used.reviewDollars(),
                        Instant.EPOCH)
                .update();
        ModelUsage total = earlier.modelTotal();
        if (total.runs() == 0 && used.modelDollars() == 0 && used.unpricedTokens() == 0) {
            return;
        }
        var modelRun = UUID.randomUUID();
        Double dollars = total.dollars();
        addUsage(
                modelRun,
                "since the renewal",
                loop.id(),
                loop.run(),
                new ModelUsage(
                        0, 0, 0, 0, 0, used.unpricedTokens(), used.modelDollars() > 0 ? used.modelDollars() : null));
        boolean reported = total.unreportedRuns() < total.runs();
        // The rest belongs to run 0, for which no cap counts.
        addUsage(
                modelRun,
                reported ? "before the renewal" : "",
                loop.id(),
                0,
                new ModelUsage(
                        0,
                        0,
                        total.inputTokens(),
                        total.cachedInputTokens(),
                        total.outputTokens(),
                        Math.max(0, total.unpricedTokens() - used.unpricedTokens()),
                        dollars == null ? null : Math.max(0, dollars - used.modelDollars())));
        // Runs are counted by their rows, and a run that reported nothing has no model.
        sql.prepare(
                        """
                        INSERT INTO model_usage (model_run, model, day, loop_id, run, task, worker,
                            input_tokens, cached_input_tokens, output_tokens, unpriced_tokens)
                        SELECT gen_random_uuid(), CASE WHEN n <= ? THEN 'before the renewal' ELSE '' END, ?, ?, 0, '', '', 0, 0, 0, 0
                        FROM generate_series(2, ?) AS n""",
                        total.runs() - total.unreportedRuns(),
                        Instant.EPOCH,
                        loop.id(),
                        Math.min(total.runs(), MAX_MODEL_RUNS))
                .update();
    }

    private void addUsage(UUID modelRun, String model, long loopId, int run, ModelUsage usage) {
        sql.prepare(
                        """
                        INSERT INTO model_usage (model_run, model, day, loop_id, run, task, worker,
                            input_tokens, cached_input_tokens, output_tokens, unpriced_tokens, dollars)
                        VALUES (?, ?, ?, ?, ?, '', '', ?, ?, ?, ?, ?)""",
                        modelRun,
                        model,
                        Instant.EPOCH,
                        loopId,
                        run,
                        usage.inputTokens(),
                        usage.cachedInputTokens(),
                        usage.outputTokens(),
                        usage.unpricedTokens(),
                        usage.dollars())
                .update();
    }
}

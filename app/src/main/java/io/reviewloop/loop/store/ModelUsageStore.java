package io.reviewloop.loop.store;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.ModelSpend;
import java.sql.SQLException;
import java.time.Clock;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Stores what each model run has used. The writes need no fence, because a run is paid for whichever pass made it. */
@Component
public record ModelUsageStore(SqlClient sql, Clock clock) {
    private static final int MODEL_NAME_LENGTH = 200;

    static final String TOTALS = """
            count(DISTINCT model_run) AS runs, count(*) FILTER (WHERE model = '') AS unreported_runs,
            sum(input_tokens) AS input, sum(cached_input_tokens) AS cached_input, sum(output_tokens) AS output,
            sum(unpriced_tokens) AS unpriced, sum(dollars::numeric)::float8 AS dollars""";

    /** One attempt at one task. */
    public record ModelRun(UUID id, Loop loop, String task, String worker) {}

    /** Counts a run that has not reported anything yet. */
    public void start(ModelRun run) {
        add(run, "", new ModelSpend.Usage("", 0, 0, 0, null));
    }

    /** Removes a run that never reached a model, unless it has reported usage. Returns whether it did. */
    public boolean removeIfUnreported(ModelRun run) {
        return sql.prepare("DELETE FROM model_usage WHERE model_run = ? AND model = ''", run.id())
                        .update()
                > 0;
    }

    public void add(ModelRun run, ModelSpend.Usage usage) {
        String model = TextFormat.truncate(TextFormat.oneLine(usage.model()), MODEL_NAME_LENGTH);
        add(run, model.isEmpty() ? "unknown" : model, usage);
    }

    /** A run's first report replaces the row that {@link #start} added. */
    private void add(ModelRun run, String model, ModelSpend.Usage usage) {
        sql.prepare(
                        """
                        WITH unreported AS (DELETE FROM model_usage WHERE model_run = ? AND model = '')
                        INSERT INTO model_usage AS earlier (model_run, model, day, loop_id, run, task, worker,
                            input_tokens, cached_input_tokens, output_tokens, unpriced_tokens, dollars)
                        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                        ON CONFLICT (model_run, model, day) DO UPDATE SET
                            input_tokens = earlier.input_tokens + excluded.input_tokens,
                            cached_input_tokens = earlier.cached_input_tokens + excluded.cached_input_tokens,
                            output_tokens = earlier.output_tokens + excluded.output_tokens,
                            unpriced_tokens = earlier.unpriced_tokens + excluded.unpriced_tokens,
                            dollars = coalesce(earlier.dollars + excluded.dollars, earlier.dollars, excluded.dollars)""",
                        run.id(),
                        run.id(),
                        model,
                        clock.instant().truncatedTo(ChronoUnit.DAYS),
                        run.loop().id(),
                        run.loop().run(),
                        run.task(),
                        run.worker(),
                        usage.inputTokens(),
                        usage.cachedInputTokens(),
                        usage.outputTokens(),
                        usage.dollars() == null ? usage.totalTokens() : 0,
                        usage.dollars())
                .update();
    }

    /** A loop without model runs has no entry. */
    public Map<Long, ModelUsage> getTotals(long... loopIds) {
        return sql
                .prepare(
                        "SELECT loop_id, %s FROM model_usage WHERE loop_id = ANY (?) GROUP BY loop_id"
                                .formatted(TOTALS),
                        loopIds)
                .query(ResultRow.mapper(row -> Map.entry(row.longValue("loop_id"), mapTotals(row))))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Returns the usage of all loops since midnight UTC. */
    public ModelUsage getToday() {
        return sql.prepare(
                        "SELECT %s FROM model_usage WHERE day >= ?".formatted(TOTALS),
                        clock.instant().truncatedTo(ChronoUnit.DAYS))
                .query(ResultRow.mapper(ModelUsageStore::mapTotals))
                .single();
    }

    /** A run that used several models counts for each of them. */
    public List<ModelUsage.Entry> listByLoop(long loopId) {
        return sql.prepare("""
                        SELECT task, worker, nullif(model, '') AS name, %s FROM model_usage WHERE loop_id = ?
                        GROUP BY task, worker, model ORDER BY task, worker, model""".formatted(TOTALS), loopId)
                .query(ResultRow.mapper(row -> new ModelUsage.Entry(
                        row.text("task"), row.text("worker"), row.textOrNull("name"), mapTotals(row))))
                .list();
    }

    static ModelUsage mapTotals(ResultRow row) throws SQLException {
        return new ModelUsage(
                row.longValue("runs"),
                row.longValue("unreported_runs"),
                row.longValue("input"),
                row.longValue("cached_input"),
                row.longValue("output"),
                row.longValue("unpriced"),
                row.objectOrNull("dollars", Double.class));
    }
}

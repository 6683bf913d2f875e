package io.reviewloop.loop.insights;

import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.stereotype.Component;

/** Reads the insights. Findings are counted in SQL, because there are too many to load. */
@Component
public record InsightsStore(SqlClient sql) {
    private static final Executor QUERY_THREADS = new SimpleAsyncTaskExecutor("insights-");

    private static final String SELECTED_LOOPS = """
            WITH selected AS MATERIALIZED (
                SELECT id, owner || '/' || name AS repository, number, mode, created_at, converged_at, converged_round
                FROM loop
                WHERE created_at >= ? AND created_at < ? AND %s
                  AND coalesce(lower(owner || '/' || name) = lower(?), true))
            """.formatted(VisibilitySql.LOOP);

    private static final String LOOPS = """
            SELECT id, repository, number, converged_round, review_dollars, model_dollars, unpriced,
                date_part('epoch', converged_at - created_at)::bigint AS converged_seconds
            FROM selected
            LEFT JOIN (SELECT loop_id AS id, sum(dollars) AS review_dollars
                       FROM spend WHERE NOT reserved GROUP BY loop_id) AS reviews USING (id)
            LEFT JOIN (SELECT loop_id AS id, sum(dollars) AS model_dollars,
                           bool_or(unpriced_tokens > 0 OR dollars IS NULL) AS unpriced
                       FROM model_usage GROUP BY loop_id) AS model USING (id)""";

    /**
     * As in a round's counts, doubts and failed checks are left out. So is what a dry run has only proposed. The index
     * {@code finding_insights} has every column that this reads.
     */
    private static final String FINDINGS = """
            SELECT repository, author, outcome, ruled, claims_defect, reproduced, count(*) AS findings,
                CASE WHEN decision_changed THEN 'CHANGED'
                     WHEN undone_change IS NOT NULL
                          AND finding.id IN (SELECT finding_id FROM precedent WHERE kind = 'REVERTED') THEN 'REVERTED'
                     WHEN reopened
                          OR finding.id IN (SELECT finding_id FROM precedent WHERE kind = 'REOPENED') THEN 'REOPENED'
                     END AS overruling
            FROM finding JOIN selected ON selected.id = loop_id
            WHERE source NOT IN ('CHECK', 'DOUBT') AND (mode <> 'DRY_RUN' OR answered_at IS NOT NULL OR outcome = 'FIXED')
            GROUP BY repository, author, outcome, ruled, claims_defect, reproduced, overruling""";

    public Insights get(VisibleRepositories visible, InsightsFilter filter) {
        // Each query keeps one core of the database busy, and they take about as long, so they run side by side.
        CompletableFuture<List<FindingGroup>> findings = CompletableFuture.supplyAsync(
                () -> query(FINDINGS, visible, filter, InsightsStore::findingGroup), QUERY_THREADS);
        List<LoopFigures> loops = query(LOOPS, visible, filter, InsightsStore::loop);
        return InsightsCalculator.calculate(filter, loops, findings.join());
    }

    private <T> List<T> query(
            String select, VisibleRepositories visible, InsightsFilter filter, ResultRow.Reader<T> reader) {
        return sql.prepare(SELECTED_LOOPS + select, filter.start(), filter.end(), visible, filter.repository())
                .query(ResultRow.mapper(reader))
                .list();
    }

    private static LoopFigures loop(ResultRow row) throws SQLException {
        Integer rounds = row.objectOrNull("converged_round", Integer.class);
        return new LoopFigures(
                new Insights.PullRequestSpend(
                        row.id("id"),
                        row.text("repository"),
                        row.intValue("number"),
                        row.doubleValue("review_dollars"),
                        row.doubleValue("model_dollars")),
                row.booleanValue("unpriced"),
                rounds == null ? null : new LoopFigures.Converged(rounds, row.longValue("converged_seconds")));
    }

    private static FindingGroup findingGroup(ResultRow row) throws SQLException {
        String overruling = row.textOrNull("overruling");
        return new FindingGroup(
                row.text("repository"),
                row.text("author"),
                row.enumValue("outcome", FindingGroup.Outcome.class),
                row.booleanValue("ruled"),
                overruling == null ? null : FindingGroup.Overruling.valueOf(overruling),
                row.booleanValue("claims_defect"),
                row.booleanValue("reproduced"),
                row.intValue("findings"));
    }
}

package io.reviewloop.workspace.build;

import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** Stores the builds that each loop ran, with their complete logs. */
@Component
public record BuildLogStore(SqlClient sql) {
    private static final String COLUMNS = "id, round, subject, commit_oid, failed_command, finished_at";

    private static final RowMapper<BuildLog> ROW_MAPPER = ResultRow.mapper(row -> new BuildLog(
            row.id("id"),
            row.intValue("round"),
            row.enumValue("subject", BuildLog.Subject.class),
            row.commitId("commit_oid"),
            row.textOrNull("failed_command"),
            row.instant("finished_at")));

    /** Stores a build. The database assigns the id, so the id in {@code build} is ignored. */
    public void add(long loopId, BuildLog build, String log) {
        String statement =
                "INSERT INTO build_log (loop_id, round, subject, commit_oid, failed_command, finished_at, log) VALUES (?, ?, ?, ?, ?, ?, ?)";
        sql.prepare(
                        statement,
                        loopId,
                        build.round(),
                        build.subject(),
                        build.commit(),
                        build.failedCommand(),
                        build.finishedAt(),
                        TextFormat.replaceNul(log))
                .update();
    }

    /** Adds its result to the loop's latest reproduction build. */
    public void addTestsWithoutFix(long loopId, TreeId tree, TestsWithoutFix result) {
        sql.prepare("""
                        UPDATE build_log SET tree_oid = ?, named_tests = ?::jsonb
                        WHERE id = (SELECT max(id) FROM build_log WHERE loop_id = ? AND subject = ?)""", tree, ResultRow.toJson(result), loopId, BuildLog.Subject.REPRODUCTION)
                .update();
    }

    public List<TestsWithoutFix> findTestsWithoutFix(long loopId, TreeId tree) {
        return sql.prepare("SELECT named_tests FROM build_log WHERE loop_id = ? AND tree_oid = ?", loopId, tree)
                .query(ResultRow.mapper(row -> row.json("named_tests", TestsWithoutFix.class)))
                .list();
    }

    public int countTestsWithoutFix(long loopId, int round) {
        return sql.prepare(
                        "SELECT count(*) FROM build_log WHERE loop_id = ? AND round = ? AND subject = ?",
                        loopId,
                        round,
                        BuildLog.Subject.REPRODUCTION)
                .query(Integer.class)
                .single();
    }

    /** Lists a loop's builds, oldest first. */
    public List<BuildLog> list(long loopId, long afterId, int limit) {
        String statement = "SELECT " + COLUMNS + " FROM build_log WHERE loop_id = ? AND id > ? ORDER BY id LIMIT ?";
        return sql.prepare(statement, loopId, afterId, limit).query(ROW_MAPPER).list();
    }

    public Optional<BuildLog> find(long loopId, long id) {
        return sql.prepare("SELECT " + COLUMNS + " FROM build_log WHERE loop_id = ? AND id = ?", loopId, id)
                .query(ROW_MAPPER)
                .optional();
    }

    public Optional<String> log(long loopId, long id) {
        return sql.prepare("SELECT log FROM build_log WHERE loop_id = ? AND id = ?", loopId, id)
                .query(String.class)
                .optional();
    }
}

package io.reviewloop.workspace.build;

import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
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

    /** Lists a loop's builds, oldest first. */
    public List<BuildLog> list(long loopId, long afterId, int limit) {
        String statement = "SELECT " + COLUMNS + " FROM build_log WHERE loop_id = ? AND id > ? ORDER BY id LIMIT ?";
        return sql.prepare(statement, loopId, afterId, limit).query(ROW_MAPPER).list();
    }

    /** Lists a loop's builds, newest first. */
    public List<BuildLog> listLatest(long loopId, int limit) {
        String statement = "SELECT " + COLUMNS + " FROM build_log WHERE loop_id = ? ORDER BY id DESC LIMIT ?";
        return sql.prepare(statement, loopId, limit).query(ROW_MAPPER).list();
    }

    public Optional<String> log(long loopId, long id) {
        return sql.prepare("SELECT log FROM build_log WHERE loop_id = ? AND id = ?", loopId, id)
                .query(String.class)
                .optional();
    }
}

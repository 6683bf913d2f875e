package io.reviewloop.ledger;

import io.reviewloop.model.BuildLog;
import io.reviewloop.model.Prose;
import java.util.List;
import java.util.Optional;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** The builds that each loop ran, with their whole logs. */
@Component
public class BuildLogs {
    private static final String COLUMNS = "id, round, subject, commit_oid, failed_command, finished_at";

    private static final RowMapper<BuildLog> BUILD = Row.as(row -> new BuildLog(
            row.id("id"),
            row.number("round"),
            row.constant("subject", BuildLog.Subject.class),
            row.commitId("commit_oid"),
            row.textOrNull("failed_command"),
            row.instant("finished_at")));

    private final Sql sql;

    BuildLogs(Sql sql) {
        this.sql = sql;
    }

    /** The build's id is assigned here. */
    public void add(long loopId, BuildLog build, String log) {
        sql.of(
                        "INSERT INTO build_log (loop_id, round, subject, commit_oid, failed_command, finished_at, log) VALUES (?, ?, ?, ?, ?, ?, ?)",
                        loopId,
                        build.round(),
                        build.subject(),
                        build.commit(),
                        build.failedCommand(),
                        build.finishedAt(),
                        Prose.storable(log))
                .update();
    }

    /** Oldest first. */
    public List<BuildLog> list(long loopId, long afterId, int limit) {
        return sql.of(
                        "SELECT " + COLUMNS + " FROM build_log WHERE loop_id = ? AND id > ? ORDER BY id LIMIT ?",
                        loopId,
                        afterId,
                        limit)
                .query(BUILD)
                .list();
    }

    /** Newest first. */
    public List<BuildLog> latest(long loopId, int limit) {
        return sql.of("SELECT " + COLUMNS + " FROM build_log WHERE loop_id = ? ORDER BY id DESC LIMIT ?", loopId, limit)
                .query(BUILD)
                .list();
    }

    public Optional<String> log(long loopId, long id) {
        return sql.of("SELECT log FROM build_log WHERE loop_id = ? AND id = ?", loopId, id)
                .query(String.class)
                .optional();
    }
}

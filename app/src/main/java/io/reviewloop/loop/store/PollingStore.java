package io.reviewloop.loop.store;

import static io.reviewloop.loop.store.LoopScheduleStore.MONITORED;
import static io.reviewloop.loop.store.LoopScheduleStore.RUNNING;

import io.reviewloop.loop.PolledLoop;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/**
 * Finds the loops to poll. Each query follows an index and stops at its limit, so its cost does not grow with the
 * number of loops. Owners are in lower case.
 */
@Component
public record PollingStore(SqlClient sql) {
    // The indexes loop_polled and loop_inactive_open repeat these three expressions, so a change needs a migration.
    private static final String NEED =
            "CASE WHEN phase = 'WAITING_FOR_REVIEW' THEN 'EXPECTS_REVIEW' WHEN %s THEN 'RUNNING' WHEN %s THEN 'RESTING' END"
                    .formatted(RUNNING, MONITORED);

    /** The opposite of Loop.hasClosedPullRequest. */
    private static final String MAY_BE_OPEN =
            "(state <> 'CLOSED' AND (state <> 'STOPPED' OR watch <> 'NONE' OR mode = 'DRY_RUN'))";

    private static final String OF_INTEREST = "(watch <> 'NONE' OR %s)".formatted(MAY_BE_OPEN);

    /** A converged loop's commit status must keep moving for as long as its pull request is open. */
    private static final String POLLED =
            "(%s OR %s AND (follow OR updated_at > ? OR state = 'CONVERGED' AND commit_status IS NOT NULL))"
                    .formatted(RUNNING, MONITORED);

    private static final String READY = "passed_at IS NOT NULL AND not_before IS NULL AND " + POLLED;

    private static final String COLUMNS =
            "id, node_id, owner, pulse, look_points, look_at, passed_at, coalesce(%s, 'RESTING') AS need"
                    .formatted(NEED);

    private static final RowMapper<PolledLoop> ROW_MAPPER = ResultRow.mapper(row -> new PolledLoop(
            row.id("id"),
            row.nodeId("node_id"),
            row.text("owner"),
            row.enumValue("need", PolledLoop.Need.class),
            row.textOrNull("pulse"),
            row.intValue("look_points"),
            row.instantOrNull("look_at"),
            row.instant("passed_at")));

    /** Loops take turns in the order of owner and id. This is the last one that had its turn. */
    public record Position(String owner, long loopId) {
        public static final Position START = new Position("", 0);
    }

    private record IdRange(String owner, long after, long upTo) {}

    /** Lists the owners that have a loop to poll or to close. It reads one index entry for each. */
    public List<String> listOwners() {
        return sql.prepare("""
                        WITH RECURSIVE found (login) AS (
                            SELECT min(lower(owner)) FROM loop WHERE %1$s
                            UNION ALL
                            SELECT (SELECT min(lower(owner)) FROM loop WHERE %1$s AND lower(owner) > login)
                            FROM found WHERE login IS NOT NULL)
                        SELECT login FROM found WHERE login IS NOT NULL""".formatted(OF_INTEREST))
                .query(ResultRow.mapper(row -> row.text("login")))
                .list();
    }

    /** An inactive loop is polled if it follows its pull request, or has changed after {@code since}. */
    public List<PolledLoop> findPolled(
            List<String> owners, PolledLoop.Need need, Instant since, Position after, int limit) {
        String condition = "%s AND %s = '%s' AND %s".formatted(OF_INTEREST, NEED, need, READY);
        return findInTurn(owners, condition, since, after, limit);
    }

    /** Lists the loops that polling has left, and whose pull request may be open. */
    public List<PolledLoop> findUnpolled(List<String> owners, Instant since, Position after, int limit) {
        String condition = "NOT %s AND %s AND passed_at IS NOT NULL AND NOT %s".formatted(RUNNING, MAY_BE_OPEN, POLLED);
        return findInTurn(owners, condition, since, after, limit);
    }

    /** Continues after the position, and starts again from the first loop when it reaches the last. */
    private List<PolledLoop> findInTurn(
            List<String> owners, String condition, Instant since, Position after, int limit) {
        String current = after.owner();
        Stream<IdRange> toTheEnd = owners.stream()
                .sorted()
                .filter(owner -> owner.compareTo(current) >= 0)
                .map(owner -> new IdRange(owner, owner.equals(current) ? after.loopId() : 0, Long.MAX_VALUE));
        Stream<IdRange> fromTheStart = owners.stream()
                .sorted()
                .filter(owner -> owner.compareTo(current) <= 0)
                .map(owner -> new IdRange(owner, 0, owner.equals(current) ? after.loopId() : Long.MAX_VALUE));
        List<IdRange> ranges = Stream.concat(toTheEnd, fromTheStart).toList();
        return sql.prepare(
                        """
                        SELECT found.* FROM unnest(?, ?, ?) WITH ORDINALITY AS range (login, after, up_to, turn), LATERAL (
                            SELECT %s FROM loop WHERE lower(owner) = login AND id > after AND id <= up_to AND %s
                            ORDER BY id LIMIT ?) AS found
                        ORDER BY turn, id LIMIT ?""".formatted(COLUMNS, condition),
                        ranges.stream().map(IdRange::owner).toArray(String[]::new),
                        ranges.stream().mapToLong(IdRange::after).toArray(),
                        ranges.stream().mapToLong(IdRange::upTo).toArray(),
                        since,
                        limit,
                        limit)
                .query(ROW_MAPPER)
                .list();
    }

    /** Returns whether a pass has been waiting for a thread for this long, on Quartz's clock. */
    public boolean hasPassWaitingFor(Duration time) {
        return sql.prepare(
                        "SELECT EXISTS (SELECT FROM qrtz_triggers WHERE job_group = 'pass' AND trigger_state = 'WAITING' AND next_fire_time < ?)",
                        System.currentTimeMillis() - time.toMillis())
                .query(Boolean.class)
                .single();
    }

    /** Lists the polled loops that asked for a snapshot by {@code now}, the longest wait first. */
    public List<PolledLoop> findRequestingSnapshot(List<String> owners, Instant since, Instant now, int limit) {
        return sql.prepare("""
                        SELECT found.* FROM unnest(?) AS login, LATERAL (
                            SELECT %s FROM loop WHERE lower(owner) = login AND look_at <= ? AND %s
                            ORDER BY look_at LIMIT ?) AS found
                        ORDER BY look_at LIMIT ?""".formatted(COLUMNS, READY), owners.toArray(String[]::new), now, since, limit, limit)
                .query(ROW_MAPPER)
                .list();
    }
}

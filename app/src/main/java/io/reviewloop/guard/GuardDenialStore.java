package io.reviewloop.guard;

import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.database.VisibilitySql;
import io.reviewloop.platform.database.VisibleRepositories;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.SimplePropertyRowMapper;
import org.springframework.jdbc.core.simple.JdbcClient.MappedQuerySpec;
import org.springframework.stereotype.Component;

/** Stores the tool calls that the guard denied, and people's answers to held calls. */
@Component
public record GuardDenialStore(SqlClient sql) {
    private static final RowMapper<GuardDenial> ROW_MAPPER = new SimplePropertyRowMapper<>(GuardDenial.class);

    public Optional<Long> findLoopId(@Nullable NodeId pullRequestId) {
        return sql.prepare("SELECT id FROM loop WHERE node_id = ?", pullRequestId)
                .query(Long.class)
                .optional();
    }

    /** Stores a denial. If the same call is already held, it keeps its id. */
    public GuardDenial add(GuardDenial denial, String fingerprint, boolean countsTowardsQuarantine) {
        String statement = """
                INSERT INTO refusal (id, loop_id, worker, repository, workspace, tool, arguments, rule, reason, fingerprint, state, counts, refused_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (fingerprint) WHERE state = 'HELD' DO UPDATE SET refused_at = excluded.refused_at RETURNING *""";
        return sql.prepare(
                        statement,
                        denial.id(),
                        denial.loopId(),
                        denial.worker(),
                        denial.repository(),
                        denial.workspace(),
                        denial.tool(),
                        denial.arguments(),
                        denial.rule(),
                        denial.reason(),
                        fingerprint,
                        denial.state(),
                        countsTowardsQuarantine,
                        denial.refusedAt())
                .query(ROW_MAPPER)
                .single();
    }

    public Optional<GuardDenial> find(String id) {
        return select("id = ?", id).optional();
    }

    public Optional<GuardDenial> findActiveGrant(String fingerprint, Instant now) {
        return select("state = 'GRANTED' AND fingerprint = ? AND expires_at > ? LIMIT 1", fingerprint, now)
                .optional();
    }

    /** Stores the answer to a held call. Returns empty if the call was no longer held. */
    public Optional<GuardDenial> answer(String id, GuardDenial.State state, @Nullable Instant expiresAt) {
        String statement = "UPDATE refusal SET state = ?, expires_at = ? WHERE id = ? AND state = 'HELD' RETURNING *";
        return sql.prepare(statement, state, expiresAt, id).query(ROW_MAPPER).optional();
    }

    /** Withdraws a grant. Returns empty if the grant was no longer in force. */
    public Optional<GuardDenial> withdrawGrant(String id, Instant now) {
        String statement =
                "UPDATE refusal SET state = 'WITHDRAWN', expires_at = NULL WHERE id = ? AND state = 'GRANTED' AND expires_at > ? RETURNING *";
        return sql.prepare(statement, id, now).query(ROW_MAPPER).optional();
    }

    /** Lists the calls whose grant is in force, latest expiry first. */
    public List<GuardDenial> listActiveGrants(VisibleRepositories visible, Instant now) {
        String condition = "state = 'GRANTED' AND expires_at > ? AND " + VisibilitySql.LOOP_ID;
        return select(condition + " ORDER BY expires_at DESC, id", now, visible).list();
    }

    /** Counts by loop, or by worker outside a loop. The lock makes concurrent transactions count each other. */
    public int lockAndCountAnnounced(GuardDenial held, Instant since) {
        String source = held.loopId() == null ? held.worker() : held.loopId().toString();
        sql.prepare("SELECT 1 FROM pg_advisory_xact_lock(hashtextextended(?, 0))", "held calls of " + source)
                .query(Integer.class)
                .single();
        return count("announced_at > ? AND coalesce(loop_id::text, worker) = ?", since, source);
    }

    /** Returns false if the held call was already announced. */
    public boolean markAnnounced(String id, Instant now) {
        return sql.prepare("UPDATE refusal SET announced_at = ? WHERE id = ? AND announced_at IS NULL", now, id)
                        .update()
                > 0;
    }

    public List<GuardDenial> held(VisibleRepositories visible, int limit) {
        return held(VisibilitySql.LOOP_ID, visible, limit);
    }

    public List<GuardDenial> listHeldByLoop(long loopId, int limit) {
        return held("loop_id = ?", loopId, limit);
    }

    /** Newest first. */
    private List<GuardDenial> held(String condition, Object... parametersAndLimit) {
        return select("state = 'HELD' AND " + condition + " ORDER BY refused_at DESC, id LIMIT ?", parametersAndLimit)
                .list();
    }

    private MappedQuerySpec<GuardDenial> select(String condition, Object... parameters) {
        return sql.prepare("SELECT * FROM refusal WHERE " + condition, parameters)
                .query(ROW_MAPPER);
    }

    private int count(String condition, Object... parameters) {
        return sql.prepare("SELECT count(*) FROM refusal WHERE " + condition, parameters)
                .query(Integer.class)
                .single();
    }

    public int countHeld(VisibleRepositories visible) {
        return count("state = 'HELD' AND " + VisibilitySql.LOOP_ID, visible);
    }

    public int countDenialsSince(Quarantine.Kind kind, String name, Instant since) {
        return count("counts AND lower(%s) = ? AND refused_at > ?".formatted(kind.word()), name, since);
    }

    /** Restarts the count of denials after a quarantine is released. */
    public void resetDenialCount(Quarantine.Kind kind, String name) {
        sql.prepare("UPDATE refusal SET counts = false WHERE counts AND lower(%s) = ?".formatted(kind.word()), name)
                .update();
    }
}

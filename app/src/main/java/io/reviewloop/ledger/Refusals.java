package io.reviewloop.ledger;

import io.reviewloop.model.NodeId;
import io.reviewloop.model.Quarantine;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.Visibility;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** The calls that the guard refused, and people's answers to those that it held. */
@Component
public class Refusals {
    private static final RowMapper<Refusal> REFUSAL = Row.as(row -> new Refusal(
            row.text("id"),
            row.constant("state", Refusal.State.class),
            row.text("rule"),
            row.text("reason"),
            row.text("tool"),
            row.text("arguments"),
            row.text("worker"),
            row.textOrNull("repository"),
            row.text("workspace"),
            row.orNull("loop_id", Long.class),
            row.instant("refused_at"),
            row.instantOrNull("expires_at")));

    private final Sql sql;

    Refusals(Sql sql) {
        this.sql = sql;
    }

    public Optional<Long> loopOf(NodeId pullRequestId) {
        return sql.of("SELECT id FROM loop WHERE node_id = ?", pullRequestId)
                .query(Long.class)
                .optional();
    }

    /** A call that is held already keeps its id. */
    public Refusal add(Refusal refusal, String fingerprint, boolean counts) {
        return sql.of(
                        """
                INSERT INTO refusal (id, loop_id, worker, repository, workspace, tool, arguments, rule, reason, fingerprint, state, counts, refused_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (fingerprint) WHERE state = 'HELD' DO UPDATE SET refused_at = excluded.refused_at RETURNING *""",
                        refusal.id(),
                        refusal.loopId(),
                        refusal.worker(),
                        refusal.repository(),
                        refusal.workspace(),
                        refusal.tool(),
                        refusal.arguments(),
                        refusal.rule(),
                        refusal.reason(),
                        fingerprint,
                        refusal.state(),
                        counts,
                        refusal.refusedAt())
                .query(REFUSAL)
                .single();
    }

    public Optional<Refusal> find(String id) {
        return sql.of("SELECT * FROM refusal WHERE id = ?", id).query(REFUSAL).optional();
    }

    public Optional<Refusal> exceptionFor(String fingerprint, Instant now) {
        return sql.of(
                        "SELECT * FROM refusal WHERE state = 'GRANTED' AND fingerprint = ? AND expires_at > ? LIMIT 1",
                        fingerprint,
                        now)
                .query(REFUSAL)
                .optional();
    }

    /** Empty unless it was still held. */
    public Optional<Refusal> answer(String id, Refusal.State state, @Nullable Instant expiresAt) {
        return sql.of(
                        "UPDATE refusal SET state = ?, expires_at = ? WHERE id = ? AND state = 'HELD' RETURNING *",
                        state,
                        expiresAt,
                        id)
                .query(REFUSAL)
                .optional();
    }

    /** Empty unless its exception was still in force. */
    public Optional<Refusal> withdraw(String id, Instant now) {
        return sql.of(
                        "UPDATE refusal SET state = 'WITHDRAWN', expires_at = NULL WHERE id = ? AND state = 'GRANTED' AND expires_at > ? RETURNING *",
                        id,
                        now)
                .query(REFUSAL)
                .optional();
    }

    /** All whose exception is in force, the one that lasts longest first. */
    public List<Refusal> granted(Visibility visible, Instant now) {
        return sql.of(
                        "SELECT * FROM refusal WHERE state = 'GRANTED' AND expires_at > ? AND " + Visible.LOOP_ID
                                + " ORDER BY expires_at DESC, id",
                        now,
                        visible)
                .query(REFUSAL)
                .list();
    }

    /** Of the same loop, or outside loops of the same caller. The lock lasts for the transaction, so that parallel calls count each other. */
    public int lockAndCountAnnounced(Refusal held, Instant since) {
        String source = held.loopId() == null ? held.worker() : held.loopId().toString();
        sql.of("SELECT 1 FROM pg_advisory_xact_lock(hashtextextended(?, 0))", "held calls of " + source)
                .query(Integer.class)
                .single();
        return sql.of(
                        "SELECT count(*) FROM refusal WHERE announced_at > ? AND coalesce(loop_id::text, worker) = ?",
                        since,
                        source)
                .query(Integer.class)
                .single();
    }

    /** False if it was announced before. */
    public boolean markAnnounced(String id, Instant now) {
        return sql.of("UPDATE refusal SET announced_at = ? WHERE id = ? AND announced_at IS NULL", now, id)
                        .update()
                > 0;
    }

    /** Newest first. */
    public List<Refusal> held(Visibility visible, int limit) {
        return held(Visible.LOOP_ID, visible, limit);
    }

    /** Newest first. */
    public List<Refusal> heldIn(long loopId, int limit) {
        return held("loop_id = ?", loopId, limit);
    }

    private List<Refusal> held(String condition, Object... parametersAndLimit) {
        return sql.of(
                        "SELECT * FROM refusal WHERE state = 'HELD' AND " + condition
                                + " ORDER BY refused_at DESC, id LIMIT ?",
                        parametersAndLimit)
                .query(REFUSAL)
                .list();
    }

    public int countHeld(Visibility visible) {
        return sql.of("SELECT count(*) FROM refusal WHERE state = 'HELD' AND " + Visible.LOOP_ID, visible)
                .query(Integer.class)
                .single();
    }

    public int denialsSince(Quarantine.Kind kind, String name, Instant since) {
        return sql.of(
                        "SELECT count(*) FROM refusal WHERE counts AND lower(%s) = ? AND refused_at > ?"
                                .formatted(column(kind)),
                        name,
                        since)
                .query(Integer.class)
                .single();
    }

    /** After a release the count starts again. */
    public void forgive(Quarantine.Kind kind, String name) {
        sql.of("UPDATE refusal SET counts = false WHERE counts AND lower(%s) = ?".formatted(column(kind)), name)
                .update();
    }

    private static String column(Quarantine.Kind kind) {
        return kind == Quarantine.Kind.REPOSITORY ? "repository" : "worker";
    }
}

package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Effort;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** Stores loops. {@link LoopScheduleStore} handles the columns that say when each loop runs. */
@Component
public record LoopStore(SqlClient sql) {
    static final RowMapper<Loop> ROW_MAPPER = ResultRow.mapper(LoopStore::mapRow);

    /** Creates a loop. Returns empty if the pull request already has one. */
    public Optional<Loop> add(
            PullRequest pullRequest, Loop.Options options, LoopStatus status, Instant requestedAt, Instant now) {
        PullRequestRef ref = pullRequest.ref();
        return sql.prepare(
                        """
                INSERT INTO loop (node_id, repository_id, owner, name, number, url, title, author, mode, single_iteration, effort,
                    follow, allow_confidential, sighting, state, phase, reason, cause, due_at, run_started_at, created_at, updated_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?, ?, ?, ?::jsonb, ?, ?, ?, ?)
                ON CONFLICT (node_id) DO NOTHING RETURNING *""",
                        pullRequest.id(),
                        pullRequest.repositoryId(),
                        ref.owner(),
                        ref.name(),
                        ref.number(),
                        pullRequest.url(),
                        pullRequest.title(),
                        pullRequest.author(),
                        options.mode(),
                        options.singleIteration(),
                        options.effort(),
                        options.follow(),
                        options.allowConfidential(),
                        ResultRow.toJson(PullRequestTracking.first(pullRequest, now)),
                        status.state(),
                        status.phase(),
                        CauseText.forOperator(status.cause()),
                        toJson(status.cause()),
                        now,
                        requestedAt,
                        now,
                        now)
                .query(ROW_MAPPER)
                .optional();
    }

    public Optional<Loop> find(long id) {
        return sql.prepare("SELECT * FROM loop WHERE id = ?", id)
                .query(ROW_MAPPER)
                .optional();
    }

    public Optional<Loop> find(PullRequest pullRequest) {
        return sql.prepare("SELECT * FROM loop WHERE node_id = ?", pullRequest.id())
                .query(ROW_MAPPER)
                .optional();
    }

    public Optional<Loop> lock(long id) {
        return DataAccessUtils.optionalResult(sql.list(locking(id)));
    }

    static Query<Loop> locking(long id) {
        return Query.of("SELECT * FROM loop WHERE id = ? FOR NO KEY UPDATE", LoopStore::mapRow, id);
    }

    /** Locks the row without parsing it. Returns false if the loop has been claimed or fenced since. */
    boolean lockIfCurrent(Loop claimed) {
        return sql.prepare(
                        "SELECT id FROM loop WHERE id = ? AND version = ? FOR NO KEY UPDATE",
                        claimed.id(),
                        claimed.version())
                .query(Long.class)
                .optional()
                .isPresent();
    }

    public Loop lock(PullRequest pullRequest) {
        return sql.prepare("SELECT * FROM loop WHERE node_id = ? FOR NO KEY UPDATE", pullRequest.id())
                .query(ROW_MAPPER)
                .single();
    }

    /** Claims a loop for one pass and fences off earlier ones. After a crash, it is due at {@code leaseExpiry}. */
    public Optional<Loop> claim(long id, Instant now, Instant leaseExpiry) {
        return sql.prepare("""
                UPDATE loop SET version = version + 1, unfinished_passes = unfinished_passes + 1,
                    passed_at = ?, due_at = ?, look_at = NULL, not_before = NULL
                WHERE id = ? AND %s AND (not_before IS NULL OR not_before <= ?)
                RETURNING *""".formatted(LoopScheduleStore.RUNNING_OR_MONITORED), now, leaseExpiry, id, now)
                .query(ROW_MAPPER)
                .optional();
    }

    /** Records that the pass ended normally, whatever its outcome. */
    public void release(long id) {
        sql.prepare("UPDATE loop SET unfinished_passes = 0 WHERE id = ?", id).update();
    }

    /** Uncounts a pass that yielded. Earlier ones still count, as yielding does not show that the work can finish. */
    public void undoPassCount(long id) {
        sql.prepare("UPDATE loop SET unfinished_passes = GREATEST(0, unfinished_passes - 1) WHERE id = ?", id)
                .update();
    }

    /** Hands off a loop whose row cannot be parsed. The columns that may be corrupt are kept, but not returned. */
    public Loop handOffUnreadable(long id, Cause cause, Instant now) {
        return sql.prepare(
                        """
                        UPDATE loop SET state = 'HANDED_OFF', phase = 'IDLE', watch = 'NONE', due_at = NULL, reason = ?, cause = ?::jsonb, updated_at = ?
                        WHERE id = ?
                        RETURNING (jsonb_populate_record(loop, jsonb_build_object(
                            'effort', NULL, 'proof', NULL, 'sighting', NULL, 'push_blocker', NULL, 'commit_status', NULL,
                            'mode', CASE WHEN mode = ANY (?) THEN mode ELSE 'DRY_RUN' END))).*""",
                        CauseText.forOperator(cause),
                        toJson(cause),
                        now,
                        id,
                        Stream.of(Mode.values()).map(Mode::name).toArray(String[]::new))
                .query(ROW_MAPPER)
                .single();
    }

    public Loop updateStatus(long id, LoopStatus status, Instant now) {
        if (status.state() == LoopState.CONVERGED) {
            recordFirstConvergence(id, status.round(), now);
        }
        return sql.prepare(
                        "UPDATE loop SET state = ?, phase = ?, reason = ?, cause = ?::jsonb, round = ?, needs_you = ?, proof = ?::jsonb,"
                                + " proposal_id = ?, watch = ?, dismissed = false, updated_at = ? WHERE id = ? RETURNING *",
                        status.state(),
                        status.phase(),
                        TextFormat.replaceNul(CauseText.forOperator(id, status)),
                        toJson(status.cause()),
                        status.round(),
                        status.needsYou(),
                        ResultRow.toJson(status.proof()),
                        status.proposalId(),
                        status.watch(),
                        now,
                        id)
                .query(ROW_MAPPER)
                .single();
    }

    /** A single iteration and a dry run request no review, so their endings say nothing about converging. */
    private void recordFirstConvergence(long id, int round, Instant now) {
        sql.prepare("""
                        UPDATE loop SET converged_at = ?, converged_round = ?
                        WHERE id = ? AND converged_at IS NULL AND NOT single_iteration AND mode <> 'DRY_RUN'""", now, round, id).update();
    }

    /** Makes the running pass fail at its next attempt to store anything or to write to GitHub. */
    public void fence(long id) {
        sql.prepare("UPDATE loop SET version = version + 1 WHERE id = ?", id).update();
    }

    /** Saves the columns that events change. The caller must have read the loop under its row lock. */
    void save(Loop loop) {
        Loop.Options options = loop.options();
        sql.prepare(
                        """
                        UPDATE loop SET owner = ?, name = ?, url = ?, title = ?, run = ?, run_started_at = ?,
                            mode = ?, single_iteration = ?, effort = ?, follow = ?, allow_confidential = ?,
                            push_blocker = ?::jsonb, status_comment_id = ?, sighting = ?::jsonb, inspected_head = ?,
                            commit_status = ?::jsonb
                        WHERE id = ?""",
                        loop.ref().owner(),
                        loop.ref().name(),
                        loop.url(),
                        loop.title(),
                        loop.run(),
                        loop.runStartedAt(),
                        options.mode(),
                        options.singleIteration(),
                        options.effort(),
                        options.follow(),
                        options.allowConfidential(),
                        toJson(loop.pushBlocker()),
                        loop.statusCommentId(),
                        ResultRow.toJson(loop.tracking()),
                        loop.inspectedHead(),
                        ResultRow.toJson(loop.commitStatus()),
                        loop.id())
                .update();
    }

    long nextId(LoopUpdate.Table table) {
        return sql.prepare("SELECT nextval(pg_get_serial_sequence(?, 'id'))", table)
                .query(Long.class)
                .single();
    }

    public void clearFailures(long id, Instant dueAt) {
        sql.prepare(
                        "UPDATE loop SET failures = 0, faults = 0, push_blocker = NULL, not_before = NULL, due_at = ? WHERE id = ?",
                        dueAt,
                        id)
                .update();
    }

    public Loop setNeedsYou(long id, int findings) {
        return sql.prepare("UPDATE loop SET needs_you = ? WHERE id = ? RETURNING *", findings, id)
                .query(ROW_MAPPER)
                .single();
    }

    /** If the run started before the last restore, someone may have stopped it after the backup was made. */
    public boolean runPredatesRestore(long id) {
        return sql.prepare("SELECT EXISTS (SELECT FROM loop WHERE id = ? AND run_started_at < restored_at)", id)
                .query(Boolean.class)
                .single();
    }

    public void dismiss(long id) {
        sql.prepare("UPDATE loop SET dismissed = true WHERE id = ?", id).update();
    }

    public void undismiss(long id) {
        sql.prepare("UPDATE loop SET dismissed = false WHERE id = ?", id).update();
    }

    public void setFailures(long id, int failures) {
        sql.prepare("UPDATE loop SET failures = ?, faults = LEAST(faults, ?) WHERE id = ?", failures, failures, id)
                .update();
    }

    /** Counts a non-transient failure, and returns how many there have been since a step last succeeded. */
    public int incrementFaults(long id) {
        return sql.prepare("UPDATE loop SET faults = faults + 1 WHERE id = ? RETURNING faults", id)
                .query(Integer.class)
                .single();
    }

    /** A cause can quote outside text, and PostgreSQL rejects a NUL character in JSON too. */
    private static @Nullable String toJson(@Nullable Cause cause) {
        String json = ResultRow.toJson(cause);
        return json == null ? null : json.replace("\\u0000", "\\uFFFD");
    }

    private static Loop mapRow(ResultRow row) throws SQLException {
        String effort = row.textOrNull("effort");

        var status = new LoopStatus(
                row.enumValue("state", LoopState.class),
                row.enumValue("phase", Phase.class),
                requireNonNullElse(row.jsonOrNull("cause", Cause.class), new Cause.Unknown(row.text("reason"))),
                row.intValue("round"),
                row.intValue("needs_you"),
                row.jsonOrNull("proof", Proof.class),
                row.textOrNull("proposal_id"),
                row.enumValue("watch", MonitoringMode.class));
        return new Loop(
                row.id("id"),
                row.nodeId("node_id"),
                new PullRequestRef(row.text("owner"), row.text("name"), row.intValue("number")),
                row.text("url"),
                row.text("title"),
                row.text("author"),
                new Loop.Options(
                        row.enumValue("mode", Mode.class),
                        row.booleanValue("single_iteration"),
                        effort == null ? null : Effort.valueOf(effort),
                        row.booleanValue("follow"),
                        row.booleanValue("allow_confidential")),
                status,
                row.intValue("run"),
                row.longValue("version"),
                row.intValue("failures"),
                row.intValue("unfinished_passes"),
                row.jsonOrNull("push_blocker", Cause.HandOff.class),
                row.nodeIdOrNull("status_comment_id"),
                row.jsonOrNull("sighting", PullRequestTracking.class),
                row.commitIdOrNull("inspected_head"),
                row.jsonOrNull("commit_status", SentCommitStatus.class),
                row.instant("run_started_at"),
                row.instant("created_at"),
                row.instant("updated_at"));
    }
}

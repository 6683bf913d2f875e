package io.reviewloop.ledger;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Effort;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Status;
import io.reviewloop.model.Watch;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.stereotype.Component;

/** The loops themselves. {@link Timers} has the columns that say when each runs. */
@Component
public class Loops {
    static final RowMapper<Loop> LOOP = Row.as(Loops::loop);

    private final Sql sql;

    Loops(Sql sql) {
        this.sql = sql;
    }

    /** Empty if the pull request has a loop already. */
    public Optional<Loop> add(
            PullRequest pullRequest, Loop.Options options, Status status, Instant asked, Instant now) {
        PullRequestRef ref = pullRequest.ref();
        return sql.of(
                        """
                INSERT INTO loop (node_id, repository_id, owner, name, number, url, title, author, mode, single_iteration, effort,
                    follow, allow_confidential, sighting, state, phase, reason, due_at, run_started_at, created_at, updated_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?::jsonb, ?, ?, ?, ?, ?, ?, ?)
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
                        Row.toJson(Sighting.first(pullRequest, now)),
                        status.state(),
                        status.phase(),
                        status.reason(),
                        now,
                        asked,
                        now,
                        now)
                .query(LOOP)
                .optional();
    }

    public Optional<Loop> find(long id) {
        return sql.of("SELECT * FROM loop WHERE id = ?", id).query(LOOP).optional();
    }

    public Optional<Loop> find(PullRequest pullRequest) {
        return sql.of("SELECT * FROM loop WHERE node_id = ?", pullRequest.id())
                .query(LOOP)
                .optional();
    }

    public Optional<Loop> lock(long id) {
        return sql.of("SELECT * FROM loop WHERE id = ? FOR NO KEY UPDATE", id)
                .query(LOOP)
                .optional();
    }

    public Loop lock(PullRequest pullRequest) {
        return sql.of("SELECT * FROM loop WHERE node_id = ? FOR NO KEY UPDATE", pullRequest.id())
                .query(LOOP)
                .single();
    }

    /** Takes a running or watched loop for one pass, which fences off any earlier one. If the pass dies, another is due at {@code lease}. */
    public Optional<Loop> claim(long id, Instant now, Instant lease) {
        return sql.of("""
                UPDATE loop SET version = version + 1, unfinished_passes = unfinished_passes + 1,
                    passed_at = ?, due_at = ?, look_at = NULL, not_before = NULL
                WHERE id = ? AND %s AND (not_before IS NULL OR not_before <= ?)
                RETURNING *""".formatted(Timers.ALIVE), now, lease, id, now)
                .query(LOOP)
                .optional();
    }

    /** The pass has ended in an orderly way, whatever came of it. */
    public void release(long id) {
        sql.of("UPDATE loop SET unfinished_passes = 0 WHERE id = ?", id).update();
    }

    /** The pass gave way to others, which says nothing about whether the loop's work would end in an orderly way. */
    public void giveWay(long id) {
        sql.of("UPDATE loop SET unfinished_passes = GREATEST(0, unfinished_passes - 1) WHERE id = ?", id)
                .update();
    }

    /** For a row that cannot be read into a loop. Gives the loop without the columns that may be at fault, and leaves those as they are. */
    public Loop handOffUnread(long id, String reason, Instant now) {
        return sql.of(
                        """
                        UPDATE loop SET state = 'HANDED_OFF', phase = 'IDLE', watch = 'NONE', due_at = NULL, reason = ?, updated_at = ?
                        WHERE id = ?
                        RETURNING (jsonb_populate_record(loop, jsonb_build_object(
                            'effort', NULL, 'proof', NULL, 'sighting', NULL,
                            'mode', CASE WHEN mode = ANY (?) THEN mode ELSE 'DRY_RUN' END))).*""",
                        reason,
                        now,
                        id,
                        Stream.of(Mode.values()).map(Mode::name).toArray(String[]::new))
                .query(LOOP)
                .single();
    }

    public Loop show(long id, Status status, Instant now) {
        return sql.of(
                        "UPDATE loop SET state = ?, phase = ?, reason = ?, round = ?, needs_you = ?, proof = ?::jsonb,"
                                + " proposal_id = ?, watch = ?, dismissed = false, updated_at = ? WHERE id = ? RETURNING *",
                        status.state(),
                        status.phase(),
                        Prose.storable(status.reason()),
                        status.round(),
                        status.needsYou(),
                        Row.toJson(status.proof()),
                        status.proposalId(),
                        status.watch(),
                        now,
                        id)
                .query(LOOP)
                .single();
    }

    /** Ends the pass that is under way, at its next attempt to record or write. */
    public void fence(long id) {
        sql.of("UPDATE loop SET version = version + 1 WHERE id = ?", id).update();
    }

    public void startRun(long id, Loop.Options options, Instant now) {
        sql.of(
                        "UPDATE loop SET run = run + 1, run_started_at = ?, mode = ?, single_iteration = ?, effort = ?, follow = ?, allow_confidential = ? WHERE id = ?",
                        now,
                        options.mode(),
                        options.singleIteration(),
                        options.effort(),
                        options.follow(),
                        options.allowConfidential(),
                        id)
                .update();
    }

    public void clearSetbacks(long id, Instant dueAt) {
        sql.of(
                        "UPDATE loop SET failures = 0, faults = 0, obstacle = NULL, obstacle_log = NULL, not_before = NULL, due_at = ? WHERE id = ?",
                        dueAt,
                        id)
                .update();
    }

    public Loop setNeedsYou(long id, int findings) {
        return sql.of("UPDATE loop SET needs_you = ? WHERE id = ? RETURNING *", findings, id)
                .query(LOOP)
                .single();
    }

    void rename(long id, PullRequest now) {
        sql.of(
                        "UPDATE loop SET title = ?, url = ?, owner = ?, name = ? WHERE id = ?",
                        now.title(),
                        now.url(),
                        now.ref().owner(),
                        now.ref().name(),
                        id)
                .update();
    }

    void setSighting(long id, Sighting sighting) {
        sql.of("UPDATE loop SET sighting = ?::jsonb WHERE id = ?", Row.toJson(sighting), id)
                .update();
    }

    /** Whether the loop's run is older than the last restore, so that somebody may have stopped it since. */
    public boolean runPredatesRestore(long id) {
        return sql.of("SELECT EXISTS (SELECT FROM loop WHERE id = ? AND run_started_at < restored_at)", id)
                .query(Boolean.class)
                .single();
    }

    public void setInspectedHead(long id, CommitId commit) {
        sql.of("UPDATE loop SET inspected_head = ? WHERE id = ?", commit, id).update();
    }

    public void dismiss(long id) {
        sql.of("UPDATE loop SET dismissed = true WHERE id = ?", id).update();
    }

    public void setFailures(long id, int failures) {
        sql.of("UPDATE loop SET failures = ?, faults = LEAST(faults, ?) WHERE id = ?", failures, failures, id)
                .update();
    }

    /** Counts a failure that does not pass by itself, and gives how many there have been since a step last succeeded. */
    public int addFault(long id) {
        return sql.of("UPDATE loop SET faults = faults + 1 WHERE id = ? RETURNING faults", id)
                .query(Integer.class)
                .single();
    }

    public void setObstacle(long id, String obstacle, @Nullable String log) {
        sql.of("UPDATE loop SET obstacle = ?, obstacle_log = ? WHERE id = ?", obstacle, log, id)
                .update();
    }

    public void setStatusCommentId(long id, NodeId commentId) {
        sql.of("UPDATE loop SET status_comment_id = ? WHERE id = ?", commentId, id)
                .update();
    }

    private static Loop loop(Row row) throws SQLException {
        String effort = row.textOrNull("effort");

        var status = new Status(
                row.constant("state", LoopState.class),
                row.constant("phase", Phase.class),
                row.text("reason"),
                row.number("round"),
                row.number("needs_you"),
                row.jsonOrNull("proof", Proof.class),
                row.textOrNull("proposal_id"),
                row.constant("watch", Watch.class));
        return new Loop(
                row.id("id"),
                row.nodeId("node_id"),
                new PullRequestRef(row.text("owner"), row.text("name"), row.number("number")),
                row.text("url"),
                row.text("title"),
                row.text("author"),
                new Loop.Options(
                        row.constant("mode", Mode.class),
                        row.flag("single_iteration"),
                        effort == null ? null : Effort.valueOf(effort),
                        row.flag("follow"),
                        row.flag("allow_confidential")),
                status,
                row.number("run"),
                row.bigNumber("version"),
                row.number("failures"),
                row.number("unfinished_passes"),
                row.textOrNull("obstacle"),
                row.textOrNull("obstacle_log"),
                row.nodeIdOrNull("status_comment_id"),
                row.jsonOrNull("sighting", Sighting.class),
                row.commitIdOrNull("inspected_head"),
                row.instant("run_started_at"),
                row.instant("created_at"),
                row.instant("updated_at"));
    }
}

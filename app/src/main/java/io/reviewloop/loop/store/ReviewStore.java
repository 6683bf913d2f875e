package io.reviewloop.loop.store;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import io.reviewloop.loop.Spend;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.review.ReviewRequest;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Stores the reviews as they were first seen, and the review requests. */
@Component
public record ReviewStore(SqlClient sql) {

    /** Only {@code stale} changes after a review is first stored. */
    void save(long loopId, StoredReview review) {
        sql.prepare(
                        """
                INSERT INTO review (loop_id, node_id, reviewer, run, round, url, commit_oid, requested_head, earlier_open_threads, settled_threads, effort, submitted_at, seen_at, stale)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (loop_id, node_id) DO UPDATE SET stale = excluded.stale""",
                        loopId,
                        review.id(),
                        review.reviewer(),
                        review.run(),
                        review.round(),
                        review.url(),
                        review.commitOid(),
                        review.requestedHead(),
                        review.earlierOpenThreads(),
                        review.alreadyResolvedThreads(),
                        review.effort(),
                        review.submittedAt(),
                        review.seenAt(),
                        review.stale())
                .update();
    }

    static Query<StoredReview> ofLoop(long loopId) {
        return Query.of("SELECT * FROM review WHERE loop_id = ? ORDER BY seq", ReviewStore::mapReview, loopId);
    }

    /** Counts the reviews that are paid for. A loop without any has no entry. */
    public Map<Long, List<Spend.ReviewCount>> countByLoops(long... loopIds) {
        String statement = """
                SELECT loop_id, reviewer, effort, count(*) FROM review
                WHERE loop_id = ANY (?) AND round IS NOT NULL GROUP BY loop_id, reviewer, effort""";
        return sql
                .prepare(statement, loopIds)
                .query(ResultRow.mapper(row -> Map.entry(
                        row.longValue("loop_id"),
                        new Spend.ReviewCount(row.text("reviewer"), row.textOrNull("effort"), row.intValue("count")))))
                .list()
                .stream()
                .collect(groupingBy(Map.Entry::getKey, mapping(Map.Entry::getValue, toList())));
    }

    private static StoredReview mapReview(ResultRow row) throws SQLException {
        return new StoredReview(
                row.nodeId("node_id"),
                row.text("reviewer"),
                row.intValue("run"),
                row.objectOrNull("round", Integer.class),
                row.text("url"),
                row.commitIdOrNull("commit_oid"),
                row.commitIdOrNull("requested_head"),
                row.intValue("earlier_open_threads"),
                row.intValue("settled_threads"),
                row.textOrNull("effort"),
                row.instant("submitted_at"),
                row.instant("seen_at"),
                row.booleanValue("stale"));
    }

    void saveRequest(long loopId, ReviewRequest request) {
        sql.prepare(
                        """
                        INSERT INTO review_request (id, loop_id, run, reviewer, head_oid, outcome, refusal, requested_at, stale, answered_by)
                        OVERRIDING SYSTEM VALUE VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                        ON CONFLICT (id) DO UPDATE SET outcome = excluded.outcome, refusal = excluded.refusal,
                    stale = excluded.stale, answered_by = excluded.answered_by""",
                        request.id(),
                        loopId,
                        request.run(),
                        request.reviewer(),
                        request.headOid(),
                        request.outcome(),
                        request.rejection(),
                        request.at(),
                        request.stale(),
                        request.answeredBy())
                .update();
    }

    void removeRequest(long requestId) {
        sql.prepare("DELETE FROM review_request WHERE id = ?", requestId).update();
    }

    public List<ReviewRequest> findRequestsByLoop(long loopId) {
        return sql.list(requestsOfLoop(loopId));
    }

    static Query<ReviewRequest> requestsOfLoop(long loopId) {
        return Query.of(
                "SELECT * FROM review_request WHERE loop_id = ? ORDER BY id",
                row -> new ReviewRequest(
                        row.id("id"),
                        row.intValue("run"),
                        row.text("reviewer"),
                        row.commitId("head_oid"),
                        row.enumValue("outcome", ReviewRequest.Outcome.class),
                        row.textOrNull("refusal"),
                        row.instant("requested_at"),
                        row.booleanValue("stale"),
                        row.nodeIdOrNull("answered_by")),
                loopId);
    }
}

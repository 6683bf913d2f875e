package io.reviewloop.loop.store;

import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.database.ResultRow;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.review.ReviewRequest;
import java.util.List;
import org.springframework.stereotype.Component;

/** Stores Copilot's reviews as they were first seen, and the review requests. */
@Component
public class ReviewStore {
    private final SqlClient sql;

    ReviewStore(SqlClient sql) {
        this.sql = sql;
    }

    void add(long loopId, StoredReview review) {
        sql.prepare(
                        """
                INSERT INTO review (loop_id, node_id, run, round, url, commit_oid, requested_head, earlier_open_threads, settled_threads, effort, submitted_at, seen_at)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
                        loopId,
                        review.id(),
                        review.run(),
                        review.round(),
                        review.url(),
                        review.commitOid(),
                        review.requestedHead(),
                        review.earlierOpenThreads(),
                        review.alreadyResolvedThreads(),
                        review.effort(),
                        review.submittedAt(),
                        review.seenAt())
                .update();
    }

    List<StoredReview> findByLoop(long loopId) {
        return sql.prepare("SELECT * FROM review WHERE loop_id = ? ORDER BY seq", loopId)
                .query(ResultRow.mapper(row -> new StoredReview(
                        row.nodeId("node_id"),
                        row.intValue("run"),
                        row.objectOrNull("round", Integer.class),
                        row.text("url"),
                        row.commitIdOrNull("commit_oid"),
                        row.commitIdOrNull("requested_head"),
                        row.intValue("earlier_open_threads"),
                        row.intValue("settled_threads"),
                        row.textOrNull("effort"),
                        row.instant("submitted_at"),
                        row.instant("seen_at"))))
                .list();
    }

    void saveRequest(long loopId, ReviewRequest request) {
        sql.prepare(
                        """
                        INSERT INTO review_request (id, loop_id, run, head_oid, known_reviews, outcome, refusal, requested_at)
                        OVERRIDING SYSTEM VALUE VALUES (?, ?, ?, ?, ?, ?, ?, ?)
                        ON CONFLICT (id) DO UPDATE SET outcome = excluded.outcome, refusal = excluded.refusal""",
                        request.id(),
                        loopId,
                        request.run(),
                        request.headOid(),
                        request.knownReviews(),
                        request.outcome(),
                        request.rejection(),
                        request.at())
                .update();
    }

    void removeRequest(long requestId) {
        sql.prepare("DELETE FROM review_request WHERE id = ?", requestId).update();
    }

    public List<ReviewRequest> findRequestsByLoop(long loopId) {
        return sql.prepare("SELECT * FROM review_request WHERE loop_id = ? ORDER BY id", loopId)
                .query(ResultRow.mapper(row -> new ReviewRequest(
                        row.id("id"),
                        row.intValue("run"),
                        row.commitId("head_oid"),
                        row.intValue("known_reviews"),
                        row.enumValue("outcome", ReviewRequest.Outcome.class),
                        row.textOrNull("refusal"),
                        row.instant("requested_at"))))
                .list();
    }
}

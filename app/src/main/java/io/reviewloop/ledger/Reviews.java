package io.reviewloop.ledger;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Loop;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.SeenReview;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Copilot's reviews as first seen, and the requests for them. */
@Component
public class Reviews {
    private final Sql sql;

    Reviews(Sql sql) {
        this.sql = sql;
    }

    void add(long loopId, SeenReview review) {
        sql.of(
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
                        review.settledThreads(),
                        review.effort(),
                        review.submittedAt(),
                        review.seenAt())
                .update();
    }

    List<SeenReview> of(long loopId) {
        return sql.of("SELECT * FROM review WHERE loop_id = ? ORDER BY seq", loopId)
                .query(Row.as(row -> new SeenReview(
                        row.nodeId("node_id"),
                        row.number("run"),
                        row.orNull("round", Integer.class),
                        row.text("url"),
                        row.commitIdOrNull("commit_oid"),
                        row.commitIdOrNull("requested_head"),
                        row.number("earlier_open_threads"),
                        row.number("settled_threads"),
                        row.textOrNull("effort"),
                        row.instant("submitted_at"),
                        row.instant("seen_at"))))
                .list();
    }

    public long addRequest(Loop loop, CommitId head, int knownReviews, ReviewRequest.Outcome outcome, Instant now) {
        return sql.of(
                        "INSERT INTO review_request (loop_id, run, head_oid, known_reviews, outcome, requested_at) VALUES (?, ?, ?, ?, ?, ?) RETURNING id",
                        loop.id(),
                        loop.run(),
                        head,
                        knownReviews,
                        outcome,
                        now)
                .query(Long.class)
                .single();
    }

    public void settleRequest(long requestId, ReviewRequest.Result result) {
        sql.of(
                        "UPDATE review_request SET outcome = ?, refusal = ? WHERE id = ?",
                        result.outcome(),
                        result.refusal(),
                        requestId)
                .update();
    }

    public void removeRequest(long requestId) {
        sql.of("DELETE FROM review_request WHERE id = ?", requestId).update();
    }

    List<ReviewRequest> requestsOf(long loopId) {
        return sql.of("SELECT * FROM review_request WHERE loop_id = ? ORDER BY id", loopId)
                .query(Row.as(row -> new ReviewRequest(
                        row.id("id"),
                        row.number("run"),
                        row.commitId("head_oid"),
                        row.number("known_reviews"),
                        row.constant("outcome", ReviewRequest.Outcome.class),
                        row.textOrNull("refusal"),
                        row.instant("requested_at"))))
                .list();
    }
}

package io.reviewloop.loop.events;

import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewRequest;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event that adds a review or a finding, or that concerns a request for a review. */
public sealed interface ReviewEvent extends LoopEvent {

    /**
     * A review or a failure notice has arrived.
     *
     * @param answers the ids of the requests that the review answers
     * @param dollars null for a review that came before the run, and so does not count as this loop's spend
     */
    record NewReview(
            StoredReview review,
            List<Long> answers,
            @Nullable Double dollars) implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.reviews.add(review);
            answers.forEach(id -> update.requests.computeIfPresent(id, (same, old) -> old.withAnswer(review.id())));
        }
    }

    /** The pull request has another base branch. Every review so far, and any under way, is of the old diff. */
    record BaseChanged() implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.reviews.replaceAll(StoredReview::asStale);
            update.requests.replaceAll((id, request) -> request.answeredBy() == null ? request.asStale() : request);
        }
    }

    /** A finding that is recovered from one of our markers comes with its decision, fix and answer. */
    record NewFinding(
            Finding.Remark remark,
            Finding.ThreadState threadState,
            @Nullable Decision decision,
            Finding.@Nullable Fix fix,
            Finding.@Nullable Answer answer,
            int revision)
            implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            boolean manual = decision != null && decision.citesRule(BuiltInRule.PERSON);
            var finding = new Finding(
                    update.nextId(LoopUpdate.Table.FINDING),
                    remark,
                    threadState,
                    Finding.PriorState.NONE.withRevision(revision, manual, false),
                    null,
                    null,
                    answer);
            update.put(
                    decision == null
                            ? finding
                            : update.decide(finding, decision).withFix(fix));
        }
    }

    /** A check fails. The {@code note} tells the fixer what broke it. */
    record CheckBroken(Finding.Remark remark, String note, Decision decision) implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            var finding = new Finding(
                    update.nextId(LoopUpdate.Table.FINDING),
                    remark,
                    Finding.ThreadState.OPEN,
                    Finding.PriorState.NONE.withNote(note),
                    null,
                    null,
                    null);
            update.put(update.decide(finding, decision));
        }
    }

    /** We are about to request a review, or have found that somebody else has requested one. */
    record Requested(String reviewer, CommitId headOid, ReviewRequest.Outcome outcome) implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            long id = update.nextId(LoopUpdate.Table.REVIEW_REQUEST);
            update.requests.put(
                    id, new ReviewRequest(id, update.run, reviewer, headOid, outcome, null, update.now, false, null));
        }
    }

    /** GitHub shows a request comment that this database did not post, so its time-out is already running. */
    record RequestFound(String reviewer, CommitId headOid, Instant postedAt) implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            long id = update.nextId(LoopUpdate.Table.REVIEW_REQUEST);
            var outcome = ReviewRequest.Outcome.BY_OTHERS;
            update.requests.put(
                    id, new ReviewRequest(id, update.run, reviewer, headOid, outcome, null, postedAt, false, null));
        }
    }

    /** GitHub has responded to a request, or a snapshot shows that it accepted the request. */
    record RequestSettled(long requestId, String reviewer, ReviewRequest.Result result) implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.requests.computeIfPresent(requestId, (id, old) -> old.withResult(result));
        }

        public boolean isRejection() {
            return result.outcome() == ReviewRequest.Outcome.NO_QUOTA
                    || result.outcome() == ReviewRequest.Outcome.REFUSED;
        }
    }

    /** A request is known not to have reached GitHub. */
    record RequestNotSent(long requestId) implements ReviewEvent {
        @Override
        public void applyTo(LoopUpdate update) {
            update.requests.remove(requestId);
        }
    }
}

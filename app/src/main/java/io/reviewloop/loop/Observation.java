package io.reviewloop.loop;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import org.jspecify.annotations.Nullable;

/** Something that a snapshot shows and the database does not hold yet. */
public sealed interface Observation {
    /** {@code dollars} is null for a review that came before the run, and so does not count as this loop's spend. */
    record NewReview(
            StoredReview review, int index, @Nullable Double dollars) implements Observation {}

    record TrackingChanged(PullRequestTracking tracking) implements Observation {}

    /** The pull request's title or its repository's name has changed. */
    record Renamed(PullRequest pullRequest) implements Observation {}

    /** A person has reopened a thread that we answered. */
    record Reopened(long findingId, String note) implements Observation {}

    /** A Copilot review is pending that we did not request. */
    record RequestByOthers(CommitId headOid, int knownReviews) implements Observation {}

    /** A request that got no clear response turns out to have been accepted. */
    record RequestAccepted(long requestId) implements Observation {}

    record NewFinding(
            Finding.Remark remark,
            Finding.ThreadState threadState,
            @Nullable Decision decision,
            Finding.@Nullable Fix fix,
            Finding.@Nullable Answer answer,
            int revision)
            implements Observation {}

    record ThreadStateChanged(long findingId, Finding.ThreadState threadState) implements Observation {}

    /** An answered thread was resolved, by anyone. If it opens again later, a person reopened it. */
    record Resolved(long findingId) implements Observation {}

    /** One of our markers shows an answer that the database lacks, for example after a restore. */
    record AnswerFound(
            long findingId, Decision decision, Finding.@Nullable Fix fix, Finding.Answer answer, int revision)
            implements Observation {}

    /** Our reply exists on GitHub, although we never received confirmation that it was posted. */
    record ReplyFound(Finding finding, String url) implements Observation {}
}

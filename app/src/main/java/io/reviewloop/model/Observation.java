package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/** Something that a snapshot shows and the ledger does not hold yet. */
public sealed interface Observation {
    /** {@code dollars} is null for one that came before the run, and so is not this loop's spend. */
    record NewReview(SeenReview review, int index, @Nullable Double dollars) implements Observation {}

    record NewSighting(Sighting sighting) implements Observation {}

    /** It has another title, or its repository another name. */
    record Renamed(PullRequest pullRequest) implements Observation {}

    /** A person has reopened a thread that we answered. */
    record Reopened(long findingId, String note) implements Observation {}

    /** Copilot is pending, and not because we asked. */
    record ForeignRequest(CommitId headOid, int knownReviews) implements Observation {}

    /** A request with no clear answer turns out to have been taken. */
    record RequestTaken(long requestId) implements Observation {}

    record NewFinding(
            Finding.Remark remark,
            Finding.Standing standing,
            @Nullable Decision decision,
            Finding.@Nullable Fix fix,
            Finding.@Nullable Answer answer,
            int revision)
            implements Observation {}

    record NewStanding(long findingId, Finding.Standing standing) implements Observation {}

    /** An answered thread is resolved, by whomever. If it opens again, a person did that. */
    record Resolved(long findingId) implements Observation {}

    /** A marker of ours tells of an answer that the ledger lacks, as after a restore. */
    record AnswerFound(
            long findingId, Decision decision, Finding.@Nullable Fix fix, Finding.Answer answer, int revision)
            implements Observation {}

    /** Our reply is there, though we never heard that it was posted. */
    record ReplyFound(Finding finding, String url) implements Observation {}
}

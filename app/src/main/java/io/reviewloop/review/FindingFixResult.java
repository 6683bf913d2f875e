package io.reviewloop.review;

import org.jspecify.annotations.Nullable;

/** What a fixer reports about one finding, with its correction of the pull request's description, if any. */
public record FindingFixResult(
        long findingId,
        Status status,
        String summary,
        @Nullable DescriptionEdit rewording,
        @Nullable Attribution madeBy) {
    public enum Status {
        COMPLETE,
        PARTIAL,
        BLOCKED,
        DECLINED
    }

    public FindingFixResult(long findingId, Status status, String summary, @Nullable DescriptionEdit rewording) {
        this(findingId, status, summary, rewording, null);
    }

    public FindingFixResult(long findingId, Status status, String summary) {
        this(findingId, status, summary, null);
    }

    public static FindingFixResult blocked(long findingId, String why) {
        return new FindingFixResult(findingId, Status.BLOCKED, why);
    }

    public FindingFixResult withMadeBy(@Nullable Attribution madeBy) {
        return new FindingFixResult(findingId, status, summary, rewording, madeBy);
    }

    public boolean claimsEdit() {
        return status == Status.COMPLETE || status == Status.PARTIAL;
    }
}

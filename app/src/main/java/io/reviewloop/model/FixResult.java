package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/** What a fixer says it did about one finding, and how it would correct the description for it. */
public record FixResult(
        long findingId,
        Status status,
        String summary,
        @Nullable Rewording rewording) {
    public enum Status {
        COMPLETE,
        PARTIAL,
        BLOCKED,
        DECLINED
    }

    public FixResult(long findingId, Status status, String summary) {
        this(findingId, status, summary, null);
    }

    public static FixResult blocked(long findingId, String why) {
        return new FixResult(findingId, Status.BLOCKED, why);
    }

    public boolean claimsEdit() {
        return status == Status.COMPLETE || status == Status.PARTIAL;
    }
}

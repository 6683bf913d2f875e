package io.reviewloop.model;

/** What a fixer says it did about one finding. */
public record FixResult(long findingId, Status status, String summary) {
    public enum Status {
        COMPLETE,
        PARTIAL,
        BLOCKED,
        DECLINED
    }

    public boolean claimsEdit() {
        return status == Status.COMPLETE || status == Status.PARTIAL;
    }
}

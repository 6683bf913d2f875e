package io.reviewloop.review;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a fixer reports about one finding, with its correction of the pull request's description, if any. */
public record FindingFixResult(
        long findingId,
        Status status,
        String summary,
        @Nullable DescriptionEdit rewording,
        @Nullable Attribution madeBy,
        FixDetails details) {
    public enum Status {
        COMPLETE,
        PARTIAL,
        BLOCKED,
        DECLINED
    }

    /** A result that an earlier release stored has no details. */
    public FindingFixResult {
        details = Objects.requireNonNullElse(details, FixDetails.NONE);
    }

    public FindingFixResult(long findingId, Status status, String summary, @Nullable DescriptionEdit rewording) {
        this(findingId, status, summary, rewording, null, FixDetails.NONE);
    }

    public FindingFixResult(long findingId, Status status, String summary) {
        this(findingId, status, summary, null);
    }

    public static FindingFixResult blocked(long findingId, String why) {
        return new FindingFixResult(findingId, Status.BLOCKED, why);
    }

    public FindingFixResult withMadeBy(@Nullable Attribution madeBy) {
        return new FindingFixResult(findingId, status, summary, rewording, madeBy, details);
    }

    public FindingFixResult with(FixDetails other) {
        return new FindingFixResult(findingId, status, summary, rewording, madeBy, other);
    }

    public boolean namesTest() {
        return details.reproduction() != null;
    }

    public boolean claimsEdit() {
        return status == Status.COMPLETE || status == Status.PARTIAL;
    }

    /** The same result for a finding that makes the same point. The test and the other places stay with this one. */
    public FindingFixResult sharedWith(long otherFindingId) {
        return new FindingFixResult(otherFindingId, status, summary, rewording, madeBy, FixDetails.NONE);
    }
}

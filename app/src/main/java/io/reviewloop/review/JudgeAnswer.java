package io.reviewloop.review;

import org.jspecify.annotations.Nullable;

/** A judge's unchecked answer. {@code repeatOf} is the id of the earlier finding that this one repeats, if any. */
public record JudgeAnswer(
        long findingId, Decision decision, @Nullable Long repeatOf) {
    public JudgeAnswer(long findingId, Decision decision) {
        this(findingId, decision, null);
    }
}

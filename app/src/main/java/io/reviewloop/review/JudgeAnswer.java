package io.reviewloop.review;

import org.jspecify.annotations.Nullable;

/**
 * A judge's unchecked answer.
 *
 * @param repeatOf the id of the earlier finding that this one repeats, if any
 * @param precedent the id of the precedent that the decision relies on, if any
 */
public record JudgeAnswer(
        long findingId,
        Decision decision,
        @Nullable Long repeatOf,
        @Nullable Long precedent) {
    public JudgeAnswer(long findingId, Decision decision, @Nullable Long repeatOf) {
        this(findingId, decision, repeatOf, null);
    }

    public JudgeAnswer(long findingId, Decision decision) {
        this(findingId, decision, null);
    }
}

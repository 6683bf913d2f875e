package io.reviewloop.review;

import org.jspecify.annotations.Nullable;

/**
 * What a judge says about one finding, before the built-in rules have checked it.
 *
 * @param repeatOf the id of the earlier finding that this one repeats, if the judge names one
 */
public record JudgeAnswer(
        long findingId, Decision decision, @Nullable Long repeatOf) {
    public JudgeAnswer(long findingId, Decision decision) {
        this(findingId, decision, null);
    }
}

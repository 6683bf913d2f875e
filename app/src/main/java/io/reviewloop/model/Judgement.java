package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/**
 * What a judge says about one finding, before the rails have checked it.
 *
 * @param repeatOf the id of the finding that this one repeats, if the judge names one
 */
public record Judgement(
        long findingId, Decision decision, @Nullable Long repeatOf) {
    public Judgement(long findingId, Decision decision) {
        this(findingId, decision, null);
    }
}

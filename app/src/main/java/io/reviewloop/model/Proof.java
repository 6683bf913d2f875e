package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a loop counts as converged. After a single iteration the review need not be of the head, and may be absent.
 *
 * @param escalated the findings that still need a person
 */
public record Proof(
        String headOid,
        @Nullable String reviewCommitOid,
        @Nullable Instant submittedAt,
        @Nullable String reviewUrl,
        List<Long> escalated,
        boolean singleIteration) {}

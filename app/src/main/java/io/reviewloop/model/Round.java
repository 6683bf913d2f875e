package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One real review and what came of it.
 *
 * @param commit what we pushed in answer, if anything
 * @param lines how many that added and removed
 */
public record Round(
        int round,
        String reviewUrl,
        @Nullable String reviewCommitOid,
        Instant submittedAt,
        @Nullable String effort,
        int findings,
        int fixed,
        int declined,
        int escalated,
        @Nullable String commit,
        List<String> files,
        int lines) {}

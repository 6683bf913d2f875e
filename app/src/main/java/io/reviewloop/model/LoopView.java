package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A loop as the API and notifications show it.
 *
 * @param pullRequest its URL
 * @param url this loop in the API
 * @param page this loop on the dashboard
 */
public record LoopView(
        long id,
        String pullRequest,
        String repository,
        String title,
        String author,
        Mode mode,
        LoopState state,
        Phase phase,
        String reason,
        int round,
        String worker,
        int needsYou,
        @Nullable String proposalId,
        @Nullable Proof proof,
        boolean singleIteration,
        @Nullable Effort effort,
        boolean follow,
        boolean allowConfidential,
        List<String> warnings,
        String url,
        String page,
        Instant createdAt,
        Instant updatedAt) {}

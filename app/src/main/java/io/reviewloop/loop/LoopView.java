package io.reviewloop.loop;

import io.reviewloop.review.Effort;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop as the API and notifications show it.
 *
 * @param pullRequest the pull request's URL
 * @param cause the wire name of the cause that {@code reason} describes
 * @param url  the loop's URL in the API
 * @param page the loop's URL on the dashboard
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
        String cause,
        String reason,
        int round,
        List<ReviewerStatus> reviewers,
        String worker,
        int needsYou,
        @Nullable String proposalId,
        @Nullable Proof proof,
        Spend spend,
        boolean singleIteration,
        @Nullable Effort effort,
        boolean follow,
        boolean allowConfidential,
        List<String> warnings,
        String url,
        String page,
        Instant createdAt,
        Instant updatedAt) {

    public LoopView withWarning(String warning) {
        List<String> all = Stream.concat(Stream.of(warning), warnings.stream()).toList();
        return new LoopView(
                id,
                pullRequest,
                repository,
                title,
                author,
                mode,
                state,
                phase,
                cause,
                reason,
                round,
                reviewers,
                worker,
                needsYou,
                proposalId,
                proof,
                spend,
                singleIteration,
                effort,
                follow,
                allowConfidential,
                all,
                url,
                page,
                createdAt,
                updatedAt);
    }

    public boolean hasOtherReviewers() {
        return ReviewerStatus.hasOthersThanCopilot(reviewers);
    }
}

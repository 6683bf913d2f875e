package io.reviewloop.loop;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.review.Reviewers;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * One listed reviewer on one head, as the API and the proof show it.
 *
 * @param read whether there is evidence that it has read the head. An optional reviewer without it was missed
 * @param url the review, comment or check that shows the state
 * @param since when the loop first saw this state
 * @param until when a used-up quota ends, if the reviewer says so
 */
public record ReviewerStatus(
        String name,
        ReviewerRole role,
        ReviewerState.Kind state,
        boolean read,
        @Nullable String url,
        Instant since,
        @Nullable Instant until) {

    /** The roles that applied when these were stored. A loop of an earlier release has none, and only Copilot. */
    public static ReviewerRoles rolesOf(List<ReviewerStatus> statuses) {
        return new ReviewerRoles(statuses.stream()
                        .map(status -> Reviewers.named(status.name())
                                .map(reviewer -> ReviewerRoles.Entry.of(reviewer, status.role()))
                                .orElseGet(() -> new ReviewerRoles.Entry(status.name(), status.role(), null)))
                        .toList())
                .over(ReviewerRoles.COPILOT_ALONE);
    }

    public static List<ReviewerStatus> withoutIgnored(List<ReviewerStatus> statuses) {
        return statuses.stream()
                .filter(status -> status.role() != ReviewerRole.IGNORE)
                .toList();
    }

    /** The state in words, such as "limited until 14:05 UTC". */
    public String describe() {
        String words = state.name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return until == null ? words : words + " until " + TextFormat.time(until);
    }

    public static boolean hasOthersThanCopilot(List<ReviewerStatus> statuses) {
        return !rolesOf(statuses).isCopilotAlone();
    }
}

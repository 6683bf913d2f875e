package io.reviewloop.github;

import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerState;
import java.util.List;
import java.util.Map;

/**
 * The part of a snapshot that depends on which reviewers the settings list.
 *
 * @param reviews the reviews of the listed bots other than Copilot, oldest first
 * @param states the state of each awaited bot on the head, by its name
 */
public record ListedReviewers(ReviewerRoles roles, List<BotReview> reviews, Map<String, ReviewerState> states) {
    public static final ListedReviewers COPILOT_ALONE =
            new ListedReviewers(ReviewerRoles.COPILOT_ALONE, List.of(), Map.of());

    /** {@code reviewer} is the bot's name. */
    public record BotReview(String reviewer, Review review) {}

    public List<Review> reviewsBy(String reviewer) {
        return reviews.stream()
                .filter(each -> each.reviewer().equals(reviewer))
                .map(BotReview::review)
                .toList();
    }

    public ReviewerState stateOf(ReviewBot bot) {
        return states.getOrDefault(bot.name(), new ReviewerState.NotAsked());
    }
}

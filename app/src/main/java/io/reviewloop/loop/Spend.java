package io.reviewloop.loop;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What all of a pull request's reviews and all of its loop's model runs have cost, in US dollars. */
public record Spend(ReviewSpend reviews, ModelUsage model) {
    /** {@code dollars} is an estimate, because GitHub reports no price. */
    public record ReviewSpend(int count, double dollars) {}

    /** How many reviews one reviewer has made at one effort. */
    public record ReviewCount(String reviewer, @Nullable String effort, int count) {
        double dollars() {
            return count
                    * Reviewers.named(reviewer)
                            .map(known -> known.priceOf(effort))
                            .orElse(0.0);
        }
    }

    public static Spend of(List<StoredReview> reviews, ModelUsage model) {
        return ofCounts(
                reviews.stream()
                        .filter(review -> review.round() != null)
                        .map(review -> new ReviewCount(review.reviewer(), review.effort(), 1))
                        .toList(),
                model);
    }

    public static Spend ofCounts(List<ReviewCount> reviews, ModelUsage model) {
        int count = reviews.stream().mapToInt(ReviewCount::count).sum();
        return new Spend(
                new ReviewSpend(
                        count,
                        reviews.stream().mapToDouble(ReviewCount::dollars).sum()),
                model);
    }

    /** Returns an empty string if there has been no review and no model run. */
    public String describe() {
        return reviews.count() == 0 && model.runs() == 0
                ? ""
                : "Reviews: %d, an estimated %s. Model: %s"
                        .formatted(reviews.count(), TextFormat.dollars(reviews.dollars()), model.describe());
    }
}

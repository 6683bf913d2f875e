package io.reviewloop.loop;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewers;
import java.util.Arrays;
import java.util.List;

/** What all of a pull request's reviews and all of its loop's model runs have cost, in US dollars. */
public record Spend(ReviewSpend reviews, ModelUsage model) {
    /** {@code dollars} is an estimate, because GitHub reports no price. */
    public record ReviewSpend(int count, double dollars) {}

    public static Spend of(List<StoredReview> reviews, ModelUsage model) {
        double[] prices = reviews.stream()
                .filter(review -> review.round() != null)
                .mapToDouble(review -> Reviewers.named(review.reviewer())
                        .map(reviewer -> reviewer.priceOf(review.effort()))
                        .orElse(0.0))
                .toArray();
        return new Spend(new ReviewSpend(prices.length, Arrays.stream(prices).sum()), model);
    }

    /** Returns an empty string if there has been no review and no model run. */
    public String describe() {
        return reviews.count() == 0 && model.runs() == 0
                ? ""
                : "Reviews: %d, an estimated %s. Model: %s"
                        .formatted(reviews.count(), TextFormat.dollars(reviews.dollars()), model.describe());
    }
}

package io.reviewloop.review;

import java.util.Map;

/** A way to request a review, which the GitHub client carries out. */
public sealed interface RequestMethod {
    /** The GraphQL mutation that the host must offer. */
    String mutation();

    /**
     * A mutation for this reviewer alone. GitHub rejects it while a review is pending, so it is safe to repeat.
     *
     * @param document the name of a GraphQL document that takes {@code $id} and {@code $effort}, and selects {@code success} and {@code failureReason}
     * @param outcomes the failure reasons that are not rejections
     * @param remedies what a person can do about each other failure reason
     */
    record OwnMutation(
            String mutation, String document, Map<String, ReviewRequest.Outcome> outcomes, Map<String, String> remedies)
            implements RequestMethod {}

    /** Adds the reviewer's bot to the requested reviewers, as for a person. This takes no effort. */
    record AddAsReviewer() implements RequestMethod {
        @Override
        public String mutation() {
            return "requestReviewsByLogin";
        }
    }
}

package io.reviewloop.review;

import io.reviewloop.review.copilot.CopilotReviewer;

/** The one place that chooses the reviewer. */
public final class Reviewers {
    public static final Reviewer DEFAULT = new CopilotReviewer();

    private Reviewers() {}
}

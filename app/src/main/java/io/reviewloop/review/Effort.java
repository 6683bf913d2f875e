package io.reviewloop.review;

/** How thoroughly Copilot is asked to review, which sets the price of a review. */
public enum Effort {
    LITE,
    BALANCED,
    MAX,
    ADAPTIVE
}

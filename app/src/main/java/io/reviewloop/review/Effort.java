package io.reviewloop.review;

/** How thoroughly the reviewer is asked to review, which sets the price of a review. */
public enum Effort {
    LITE,
    BALANCED,
    MAX,
    ADAPTIVE
}

package io.reviewloop.model;

/** How hard Copilot is asked to look, which sets the price of a review. */
public enum Effort {
    LITE,
    BALANCED,
    MAX,
    ADAPTIVE
}

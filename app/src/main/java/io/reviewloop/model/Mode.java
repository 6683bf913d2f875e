package io.reviewloop.model;

/** How much a loop may write unasked. */
public enum Mode {
    AUTO,
    /** Each round's diff and replies wait for a person. */
    APPROVE,
    /** Nothing at all is written to GitHub. */
    DRY_RUN
}

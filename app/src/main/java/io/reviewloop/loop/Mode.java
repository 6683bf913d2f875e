package io.reviewloop.loop;

/** How much a loop may write without asking. */
public enum Mode {
    AUTO,
    /** Each round's diff and replies wait for a person's approval. */
    APPROVE,
    /** Nothing at all is written to GitHub. */
    DRY_RUN
}

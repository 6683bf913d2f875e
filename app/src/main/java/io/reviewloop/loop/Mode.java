package io.reviewloop.loop;

/** How much a loop may write without asking. */
public enum Mode {
    AUTO,
    /** Each round's diff and replies wait for a person's approval. */
    APPROVE,
    /** Nothing at all is written to GitHub. */
    DRY_RUN;

    /** The name in a sentence, as in "runs in approval mode". */
    public String words() {
        return switch (this) {
            case AUTO -> "automatic mode";
            case APPROVE -> "approval mode";
            case DRY_RUN -> "dry-run mode";
        };
    }
}

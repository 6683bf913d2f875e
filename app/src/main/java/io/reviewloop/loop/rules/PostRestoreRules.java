package io.reviewloop.loop.rules;

/**
 * Limits a loop after a restore from backup, until a person resumes it. The loop may catch up with GitHub, but may
 * start no new work.
 */
public final class PostRestoreRules {
    public static final String REASON =
            "ReviewLoop was restored from a backup, and cannot tell whether this loop was stopped since. Check that it should go on.";

    private PostRestoreRules() {}
}

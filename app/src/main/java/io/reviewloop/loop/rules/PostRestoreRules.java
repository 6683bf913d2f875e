package io.reviewloop.loop.rules;

import io.reviewloop.loop.Step;

/**
 * Limits a loop after a restore from backup, until a person resumes it. The loop may catch up with GitHub, but may
 * start no new work.
 */
public final class PostRestoreRules {
    public static final String REASON =
            "ReviewLoop was restored from a backup, and cannot tell whether this loop was stopped since. Check that it should go on.";

    private PostRestoreRules() {}

    /** These steps cost nothing, and write nothing except the acknowledgement of a slash command. */
    public static boolean allows(Step step) {
        return step instanceof Step.EndOfPass
                || step instanceof Step.SlashCommandStep
                || step instanceof Step.Reactivate
                || step instanceof Step.InspectFixes
                || step instanceof Step.DiscardChange
                || step instanceof Step.ReapplyChange;
    }
}

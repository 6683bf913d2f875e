package io.reviewloop.rules;

import io.reviewloop.model.Step;

/** What a loop may do after a restore, until a person resumes it: it catches up with GitHub, and starts nothing. */
public final class AfterRestore {
    public static final String REASON =
            "ReviewLoop was restored from a backup, and cannot tell whether this loop was stopped since. Check that it should go on.";

    private AfterRestore() {}

    /** These steps pay for nothing, and write nothing but the acknowledgement of a command. */
    public static boolean allows(Step step) {
        return step instanceof Step.Rest
                || step instanceof Step.Aside
                || step instanceof Step.Wake
                || step instanceof Step.Inspect
                || step instanceof Step.Withdraw
                || step instanceof Step.Reapply;
    }
}

package io.reviewloop.loop.insights;

import org.jspecify.annotations.Nullable;

/**
 * Counts the findings that are alike in everything that the insights distinguish.
 *
 * @param decidedManually whether the current decision is a person's or an agent's
 * @param overruling null if nobody has overruled ReviewLoop
 */
record FindingGroup(
        String repository,
        String reviewer,
        Outcome outcome,
        boolean decidedManually,
        @Nullable Overruling overruling,
        boolean claimsDefect,
        boolean reproduced,
        int count) {
    enum Outcome {
        FIXED,
        DECLINED,
        ESCALATED,
        OPEN
    }

    enum Overruling {
        CHANGED,
        REVERTED,
        REOPENED
    }

    /** Answering an escalation overrules nothing, because ReviewLoop had left the decision open. */
    boolean wasDecidedByUs() {
        return overruling != null || (!decidedManually && (outcome == Outcome.FIXED || outcome == Outcome.DECLINED));
    }

    boolean isFixedDefect() {
        return outcome == Outcome.FIXED && (claimsDefect || reproduced);
    }
}

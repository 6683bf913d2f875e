package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/** Where a loop stands, as people see it. */
public record Status(
        LoopState state,
        Phase phase,
        String reason,
        int round,
        int needsYou,
        @Nullable Proof proof,
        @Nullable String proposalId) {
    /** Where a loop stands while it takes this step. */
    public static Status during(Step step, Ledger ledger) {
        return new Status(
                step.state(),
                step.phase(),
                step.reason(),
                ledger.round(),
                ledger.findings(Finding::needsYou).size(),
                step instanceof Step.Converge converge ? converge.proof() : null,
                step instanceof Step.Propose propose ? propose.proposal().id() : null);
    }

    public Status with(LoopState newState, Phase newPhase, String newReason) {
        return new Status(newState, newPhase, newReason, round, needsYou, null, null);
    }
}

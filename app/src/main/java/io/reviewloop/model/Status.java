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
        @Nullable String proposalId,
        Watch watch) {
    /** Where a loop stands while it takes this step. */
    public static Status during(Step step, Ledger ledger) {
        return new Status(
                step.state(),
                step.phase(),
                step.reason(),
                ledger.round(),
                ledger.findings(Finding::needsYou).size(),
                step instanceof Step.Rest rest ? rest.proof() : null,
                step instanceof Step.Propose propose ? propose.proposal().id() : null,
                step instanceof Step.Rest rest ? rest.watch() : Watch.NONE);
    }

    public Status with(LoopState newState, Phase newPhase, String newReason) {
        return new Status(
                newState,
                newPhase,
                newReason,
                round,
                needsYou,
                null,
                null,
                newState.isRunning() ? Watch.NONE : Watch.PEOPLE);
    }
}

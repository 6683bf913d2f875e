package io.reviewloop.loop;

import io.reviewloop.review.Finding;
import org.jspecify.annotations.Nullable;

/** A loop's status, as it is shown to people. */
public record Status(
        LoopState state,
        Phase phase,
        String reason,
        int round,
        int needsYou,
        @Nullable Proof proof,
        @Nullable String proposalId,
        MonitoringMode watch) {
    /** Returns the status that a loop has during this step. */
    public static Status during(Step step, StoredLoop stored) {
        return new Status(
                step.state(),
                step.phase(),
                step.reason(),
                stored.round(),
                stored.findings(Finding::needsYou).size(),
                step instanceof Step.EndOfPass rest ? rest.proof() : null,
                step instanceof Step.Propose propose ? propose.proposal().id() : null,
                step instanceof Step.EndOfPass rest ? rest.watch() : MonitoringMode.NONE);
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
                newState.isRunning() ? MonitoringMode.NONE : MonitoringMode.PEOPLE);
    }
}

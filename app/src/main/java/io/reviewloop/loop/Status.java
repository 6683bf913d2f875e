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
                step.proof(),
                step.proposal() == null ? null : step.proposal().id(),
                step.watch());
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

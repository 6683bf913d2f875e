package io.reviewloop.loop;

import io.reviewloop.review.Finding;
import org.jspecify.annotations.Nullable;

/** A loop's status, as it is shown to people. */
public record LoopStatus(
        LoopState state,
        Phase phase,
        Cause cause,
        int round,
        int needsYou,
        @Nullable Proof proof,
        @Nullable String proposalId,
        MonitoringMode watch) {
    /** Returns the status that a loop has during this step. */
    public static LoopStatus during(Step step, StoredLoop stored) {
        return new LoopStatus(
                step.state(),
                step.phase(),
                step.cause(),
                stored.round(),
                step.state() == LoopState.CLOSED
                        ? 0
                        : stored.findings(Finding::needsYou).size(),
                step.proof(),
                step.proposal() == null ? null : step.proposal().id(),
                step.watch());
    }

    public LoopStatus with(LoopState newState, Phase newPhase, Cause newCause) {
        return new LoopStatus(
                newState,
                newPhase,
                newCause,
                round,
                needsYou,
                null,
                null,
                newState.isRunning() ? MonitoringMode.NONE : MonitoringMode.PEOPLE);
    }
}

package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.ReviewEvent;
import java.util.List;
import java.util.Optional;

/** Rules for a paused or ended loop. They keep "needs you" up to date, and decide when it becomes active again. */
public final class InactiveLoopRules {

    private InactiveLoopRules() {}

    static Step decide(RuleInput input) {
        LoopStatus status = input.loop().status();
        if (!input.pullRequest().isOpen()) {
            boolean wouldWake = status.watch() == MonitoringMode.REOPENING
                    || status.watch() == MonitoringMode.READY
                    || isFollowing(input);
            return staysStopped(status, input.pullRequest().state())
                    ? new Step.StayInactive(status.state(), status.proof(), MonitoringMode.NONE, status.cause())
                    : close(input, wouldWake);
        }
        return wakeReason(input, status).<Step>map(Step.Reactivate::new).orElseGet(() -> stayInactive(status));
    }

    static Step stayInactive(LoopStatus status) {
        return new Step.StayInactive(status.state(), status.proof(), status.watch(), status.cause());
    }

    /** A loop may continue on reopening, because people close and reopen a pull request to re-run its checks. */
    static Step close(RuleInput input, boolean continuesIfReopened) {
        return close(
                input.loop().status(),
                input.pullRequest().state(),
                continuesIfReopened && input.mode() != Mode.DRY_RUN);
    }

    /** Returns the step that closes a loop which is not monitored, and so gets no pass. Empty if it keeps its state. */
    public static Optional<Step> closeUnmonitored(LoopStatus status, PullRequest.State pullRequest) {
        return pullRequest == PullRequest.State.OPEN || staysStopped(status, pullRequest)
                ? Optional.empty()
                : Optional.of(close(status, pullRequest, false));
    }

    private static Step close(LoopStatus status, PullRequest.State pullRequest, boolean continues) {
        return pullRequest == PullRequest.State.MERGED
                ? new Step.Close(MonitoringMode.NONE, status.proof(), new Cause.Merged())
                : new Step.Close(
                        continues ? MonitoringMode.REOPENING : MonitoringMode.NONE,
                        status.proof(),
                        new Cause.Closed(continues));
    }

    /** A loop that a person stopped stays stopped, for as long as its pull request could be reopened. */
    private static boolean staysStopped(LoopStatus status, PullRequest.State pullRequest) {
        return status.state() == LoopState.STOPPED && pullRequest != PullRequest.State.MERGED;
    }

    private static boolean isFollowing(RuleInput input) {
        return input.follows() && input.loop().status().state() == LoopState.CONVERGED;
    }

    private static Optional<String> wakeReason(RuleInput input, LoopStatus status) {
        if (status.watch() == MonitoringMode.REOPENING) {
            return Optional.of("The pull request was reopened.");
        }
        if (status.watch() == MonitoringMode.READY && !input.pullRequest().draft()) {
            return Optional.of("The pull request is ready for review.");
        }
        if (status.watch() == MonitoringMode.CHECKS && PostPushCheckRules.haveRecovered(input)) {
            return Optional.of("The checks have passed.");
        }
        if (CommitStatusRules.mustAskForApproval(input)) {
            return Optional.of("Nothing is left for a person.");
        }
        boolean reviewed = input.hasNewReview();
        if (input.follows()
                && status.state() == LoopState.HANDED_OFF
                && reviewed
                && ReviewRequestRules.wasRejected(input)) {
            return Optional.of(input.reviewerName() + " has reviewed.");
        }
        if (!isFollowing(input)) {
            return Optional.empty();
        }
        if (!input.head().equals(input.tracking().head())) {
            return Optional.of("There is a new push.");
        }
        if (!input.pullRequest().baseBranch().equals(input.tracking().baseBranch())) {
            return Optional.of("The base branch has changed.");
        }
        boolean hasNewComment = SnapshotObserver.observeAll(input).stream()
                .anyMatch(event ->
                        event instanceof ReviewEvent.NewFinding || event instanceof FindingEvent.ReopenedByPerson);
        List<Long> announced = requireNonNull(status.proof()).escalated();
        boolean hasNewEscalation = input.hasFinding(finding -> finding.needsYou() && !announced.contains(finding.id()));
        return reviewed || hasNewComment || hasNewEscalation
                ? Optional.of("There is a new review or comment.")
                : Optional.empty();
    }
}

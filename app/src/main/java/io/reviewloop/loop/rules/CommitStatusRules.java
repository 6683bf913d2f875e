package io.reviewloop.loop.rules;

import static io.reviewloop.github.CommitStatus.State.FAILURE;
import static io.reviewloop.github.CommitStatus.State.PENDING;
import static io.reviewloop.github.CommitStatus.State.SUCCESS;
import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CommitStatus;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides the commit status {@code reviewloop}. Descriptions are few and fixed, because each change is a write, and
 * because nothing of an unapproved round may be shown.
 */
public final class CommitStatusRules {
    /** A missing permission rejects the writes of every loop, and each try counts towards GitHub's limits. */
    private static final Duration RETRY_AFTER_REJECTION = Duration.ofHours(1);

    private CommitStatusRules() {}

    /** Returns the statuses to write, in order, while the loop has this status. Usually there are none. */
    public static List<CommitStatus> toWrite(
            LoopStatus status, Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
        var input = new RuleInput(snapshot, stored, policy, now);
        if (!isEnabled(input) || input.pullRequest().state() == PullRequest.State.MERGED) {
            return List.of();
        }
        SentCommitStatus sent = input.loop().commitStatus();
        List<CommitStatus> writes = new ArrayList<>();
        boolean open = input.pullRequest().isOpen();
        // A force-push or another pull request could make that commit a head again.
        if (sent != null
                && sent.mayBeSuccess()
                && (!open || !sent.status().commit().equals(input.head()))) {
            writes.add(new CommitStatus(
                    sent.status().commit(), PENDING, "This commit is no longer the head of an open pull request."));
        }
        if (open) {
            CommitStatus wanted = wanted(input, status);
            // The loop stores its proof first, because a success may merge the pull request at once.
            boolean allowed = !wanted.isSuccess()
                    || (!input.isRunning() && unapprovedRisk(input).isEmpty());
            if (allowed && !isPublished(input, wanted) && !wasJustRejected(input, wanted)) {
                writes.add(wanted);
            }
        }
        return writes;
    }

    /**
     * What earlier runs have sent, for a run whose database is new. The snapshot shows only the head's status, so an
     * earlier head's success is inferred from the status comment.
     */
    public static Optional<SentCommitStatus> sentEarlier(
            Snapshot snapshot, @Nullable CarriedState earlier, Instant now) {
        CommitStatus shown = snapshot.commitStatus();
        if (shown != null) {
            return Optional.of(new SentCommitStatus(shown, now, true, null));
        }
        return Optional.ofNullable(earlier)
                .filter(state -> state.state() == LoopState.CONVERGED && state.needsYou() == 0)
                .map(state -> new SentCommitStatus(success(state.head()), now, false, null));
    }

    /** Whether the head already has the status that this step leads to, or gets none. */
    public static boolean isUpToDate(Step step, Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
        var input = new RuleInput(snapshot, stored, policy, now);
        return !isEnabled(input) || isPublished(input, wanted(input, LoopStatus.during(step, stored)));
    }

    private static boolean isEnabled(RuleInput input) {
        return input.policy().publishesCommitStatus() && input.mode() != Mode.DRY_RUN;
    }

    /** The status that the head of an open pull request should have. */
    static CommitStatus wanted(RuleInput input, LoopStatus status) {
        Cause cause = status.cause();
        return switch (status.state()) {
            case ACTIVE -> pending(input, "ReviewLoop is working on this commit.");
            case BLOCKED ->
                cause instanceof Cause.WaitsForPerson
                        ? failure(input, "The loop is blocked until a person acts.")
                        : pending(input, "The loop is blocked, and continues by itself.");
            case AWAITING_APPROVAL ->
                failure(
                        input,
                        cause instanceof Cause.StatusNeedsApproval
                                ? "A success could merge the pull request, so it waits for a person's approval."
                                : "The loop waits for a person's approval.");
            case PAUSED ->
                cause instanceof Cause.Draft
                        ? pending(input, "The loop continues when the pull request is ready for review.")
                        : failure(
                                input,
                                cause instanceof Cause.AllPaused
                                        ? "All loops are paused. Whoever runs ReviewLoop has to resume them."
                                        : "The loop is paused. Resume it.");
            case STOPPED ->
                failure(
                        input,
                        cause instanceof Cause.RunEnded
                                ? "The run ended before the loop did. Run it again."
                                : "The loop was stopped. Resume it.");
            case HANDED_OFF -> failure(input, "The loop has handed off. A person must act.");
            case SHIPPED -> failure(input, "Rounds were reverted, and the result has no review. Run the loop again.");
            case CLOSED -> failure(input, "The loop ended when the pull request was closed. Run it again.");
            case CONVERGED ->
                findObstacle(input, status)
                        .map(obstacle -> failure(input, obstacle))
                        .orElseGet(() -> success(input.head()));
        };
    }

    /** A proof describes the past, so it is checked against the pull request as it is now. */
    private static Optional<String> findObstacle(RuleInput input, LoopStatus status) {
        Proof proof = requireNonNull(status.proof());
        if (proof.singleIteration()) {
            return Optional.of("A single iteration requests no review. Run a full loop.");
        }
        if (!proof.isReadByEveryRequiredReviewer(input.head()) || !proof.covers(input.roles())) {
            return Optional.of("Not every required reviewer has read this commit. Run the loop again.");
        }
        if (BaseChangeRules.baseHasJustChanged(input)
                || input.stored().reviews().stream()
                        .anyMatch(review -> review.url().equals(proof.reviewUrl())
                                && review.submittedAt().equals(proof.submittedAt())
                                && BaseChangeRules.baseChangedAfter(input, review))) {
            return Optional.of("The base has changed since the review. Run the loop again.");
        }
        if (status.needsYou() > 0) {
            return Optional.of(TextFormat.needYou(status.needsYou()) + ".");
        }
        return !input.isRunning() && hasNewWork(input)
                ? Optional.of("A finding is new or was reopened. Resolve its thread, or run the loop again.")
                : Optional.empty();
    }

    /** An inactive loop stores no new findings, so they are read from the snapshot. */
    private static boolean hasNewWork(RuleInput input) {
        return input.hasFinding(finding -> FixRules.isUntriaged(finding) || finding.isOpenAgain())
                || !FixRules.unfixed(input).isEmpty()
                || SnapshotObserver.observeAll(input).stream()
                        .anyMatch(event -> event instanceof ReviewEvent.NewFinding
                                || event instanceof FindingEvent.ReopenedByPerson);
    }

    /** Holds a convergence whose success could merge. Otherwise keeps the loop monitored, so that its status moves. */
    static Step beforeConverging(RuleInput input, Step.Converge step) {
        if (!isEnabled(input)) {
            return step;
        }
        return riskToHoldFor(input, LoopStatus.during(step, input.stored()))
                .<Step>map(risk -> new Step.AwaitApproval(
                        Proposal.ofSuccess(input.loop(), input.head(), risk),
                        List.of(),
                        new Cause.StatusNeedsApproval(input.head(), risk.kind() == Cause.MergeRisk.Kind.QUEUED)))
                .orElseGet(() -> new Step.Converge(step.proof(), MonitoringMode.PEOPLE, step.cause()));
    }

    /** Whether an inactive loop has earned a success that needs approval, which only a running loop can ask for. */
    static boolean mustAskForApproval(RuleInput input) {
        return isEnabled(input)
                && riskToHoldFor(
                                input,
                                LoopStatus.during(
                                        InactiveLoopRules.stayInactive(
                                                input.loop().status()),
                                        input.stored()))
                        .isPresent();
    }

    private static Optional<Cause.MergeRisk> riskToHoldFor(RuleInput input, LoopStatus status) {
        return unapprovedRisk(input)
                .filter(risk -> wanted(input, status).isSuccess() && !isPublished(input, success(input.head())));
    }

    /** A status dismisses no approval, so an approval by itself is no reason to hold it. */
    private static Optional<Cause.MergeRisk> unapprovedRisk(RuleInput input) {
        return ApprovalRules.mergeRisk(input)
                .filter(risk -> risk.kind() != Cause.MergeRisk.Kind.APPROVED)
                .filter(risk ->
                        !input.stored().approved().contains(Proposal.ofSuccess(input.loop(), input.head(), risk)));
    }

    private static boolean isPublished(RuleInput input, CommitStatus wanted) {
        SentCommitStatus sent = input.loop().commitStatus();
        CommitStatus shown = input.snapshot().commitStatus();
        if (sent == null || !sent.status().equals(wanted)) {
            // Even if the snapshot shows the wanted status, it may lag behind our last write.
            return false;
        }
        if (!sent.confirmed()) {
            return wanted.equals(shown);
        }
        // Only somebody else's success is overwritten, so that two loops on one commit cannot take turns for ever.
        boolean wronglyGreen = shown != null
                && shown.isSuccess()
                && !wanted.isSuccess()
                && input.now().isAfter(sent.at().plus(input.limits().readLag()));
        return !wronglyGreen;
    }

    private static boolean wasJustRejected(RuleInput input, CommitStatus wanted) {
        SentCommitStatus sent = input.loop().commitStatus();
        return sent != null
                && sent.rejection() != null
                && sent.status().equals(wanted)
                && input.now().isBefore(sent.at().plus(RETRY_AFTER_REJECTION));
    }

    private static CommitStatus success(CommitId commit) {
        return new CommitStatus(
                commit, SUCCESS, "Every required reviewer has read this commit, and nothing is left to do.");
    }

    private static CommitStatus pending(RuleInput input, String description) {
        return new CommitStatus(input.head(), PENDING, description);
    }

    private static CommitStatus failure(RuleInput input, String description) {
        return new CommitStatus(input.head(), FAILURE, description);
    }
}

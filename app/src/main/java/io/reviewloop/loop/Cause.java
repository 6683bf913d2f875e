package io.reviewloop.loop;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.reviewloop.github.Checks;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.workspace.testsource.WeakenedTests;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Why a loop has its status. The sentence for each cause is in {@code templates/causes.yml}. Causes are stored as JSON,
 * so wire names and component names must not change. A component called {@code detail} holds an error message that only
 * the operator sees.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Cause {
    /** The name of the cause in the API, in notifications and in metrics. */
    default String wireName() {
        return wireNameOf(getClass());
    }

    static String wireNameOf(Class<?> type) {
        return type.getAnnotation(JsonTypeName.class).value();
    }

    static List<Class<?>> types() {
        return Stream.of(Cause.class.getDeclaredClasses())
                .filter(type -> type.isAnnotationPresent(JsonTypeName.class))
                .toList();
    }

    static List<String> wireNamesOf(Class<? extends Cause> kind) {
        return types().stream()
                .filter(kind::isAssignableFrom)
                .map(Cause::wireNameOf)
                .toList();
    }

    /** An excerpt of the failed build that explains the cause. */
    default @Nullable String log() {
        return null;
    }

    /** The loop waits, and continues by itself. */
    sealed interface Waiting extends Cause {
        default Phase phase() {
            return Phase.WAITING;
        }
    }

    /** The loop shows as BLOCKED during the wait, and people are notified. */
    sealed interface Blocking extends Waiting {}

    /** Only a new snapshot can show that the wait is over. Such snapshots are taken as the rate limit allows. */
    sealed interface Polled extends Waiting {}

    /** GitHub does not show recent data yet, so nothing may be written or announced based on the snapshot. */
    sealed interface ReadBack extends Waiting {}

    /** The step was not tried, because it is not this loop's turn. */
    sealed interface Queued extends Waiting {}

    sealed interface WaitingForChecks extends Polled {
        @Override
        default Phase phase() {
            return Phase.WAITING_FOR_CHECKS;
        }
    }

    /** The loop has not handed off, but does not get further until a person acts. It counts as "needs you". */
    sealed interface WaitsForPerson extends Cause {}

    /** Resuming would lead straight back to this cause, so the dashboard does not offer it. */
    sealed interface NotResumable extends Cause {}

    /** The loop stops, and a person must act. */
    sealed interface HandOff extends Cause {}

    /** The loop continues if the checks pass after all. Resuming continues without them. */
    sealed interface FailedChecks extends HandOff {}

    /** The worker's latest failure explains the cause. */
    sealed interface WorkerRelated extends Cause {}

    // Waits during which the loop stays active.

    @JsonTypeName("review_pending")
    record ReviewPending(String reviewer, CommitId head) implements Waiting {
        @Override
        public Phase phase() {
            return Phase.WAITING_FOR_REVIEW;
        }
    }

    /** A wait for several reviewers, or for one that is not Copilot. */
    @JsonTypeName("reviewers_pending")
    record ReviewersPending(List<String> reviewers, CommitId head) implements Polled {
        @Override
        public Phase phase() {
            return Phase.WAITING_FOR_REVIEW;
        }
    }

    @JsonTypeName("review_errored")
    record ReviewErrored(String reviewer) implements Waiting {}

    @JsonTypeName("quiet_period")
    record QuietPeriod(Duration period) implements Waiting {}

    @JsonTypeName("checks_pending")
    record ChecksPending(CommitId head, Duration timeout, List<String> checks) implements WaitingForChecks {}

    /** With {@code fix-checks: all}, these checks are still running on the head or on the base. */
    @JsonTypeName("checks_undecided")
    record ChecksUndecided(CommitId head, Duration timeout, List<String> checks) implements WaitingForChecks {}

    @JsonTypeName("rerun_pending")
    record RerunPending(List<String> checks) implements WaitingForChecks {}

    @JsonTypeName("task_unclaimed")
    record TaskUnclaimed(String kind, long task) implements Polled {}

    @JsonTypeName("task_claimed")
    record TaskClaimed(String kind, long task, Instant until) implements Polled {}

    @JsonTypeName("coding_agent_working")
    record CodingAgentWorking() implements Polled {}

    @JsonTypeName("no_work_slot")
    record NoWorkSlot() implements Queued, Polled {}

    @JsonTypeName("lease_held")
    record LeaseHeld(Instant until) implements ReadBack {}

    @JsonTypeName("taking_lease")
    record TakingLease() implements Queued, ReadBack {}

    @JsonTypeName("lease_lost")
    record LeaseLost() implements Queued, ReadBack {}

    @JsonTypeName("write_limit")
    record WriteLimit(String detail) implements Queued {}

    /** A loop that had no turn to write waits longer, because its snapshot costs many points. */
    @JsonTypeName("costly_retry")
    record CostlyRetry(Instant until) implements Queued {}

    @JsonTypeName("retrying")
    record Retrying(Fault fault) implements Waiting {}

    @JsonTypeName("push_not_shown")
    record PushNotShown(CommitId commit) implements ReadBack {}

    @JsonTypeName("head_not_shown")
    record HeadNotShown(CommitId tip, CommitId shown) implements ReadBack, Polled {}

    @JsonTypeName("replies_not_shown")
    record RepliesNotShown() implements ReadBack {}

    @JsonTypeName("request_not_shown")
    record RequestNotShown() implements ReadBack {}

    @JsonTypeName("write_not_shown")
    record WriteNotShown() implements ReadBack {}

    @JsonTypeName("write_unconfirmed")
    record WriteUnconfirmed() implements ReadBack {}

    @JsonTypeName("mergeability_unknown")
    record MergeabilityUnknown() implements ReadBack {}

    // Waits that block the loop.

    @JsonTypeName("merge_conflict")
    record MergeConflict(String baseBranch) implements Blocking, Polled, WaitsForPerson, NotResumable {}

    @JsonTypeName("head_still_not_shown")
    record HeadStillNotShown(CommitId tip, CommitId shown) implements Blocking, ReadBack, Polled {}

    @JsonTypeName("daily_spend_cap")
    record DailySpendCap(double cap) implements Blocking {}

    @JsonTypeName("reviewer_quota")
    record ReviewerQuota(String reviewer, Instant until) implements Blocking, WaitsForPerson {}

    @JsonTypeName("rate_limit")
    record RateLimit(String detail) implements Blocking {}

    @JsonTypeName("github_unavailable")
    record GitHubUnavailable(String detail) implements Blocking {}

    @JsonTypeName("credential_rejected")
    record CredentialRejected(String detail) implements Blocking, WaitsForPerson {}

    @JsonTypeName("disk_full")
    record DiskFull(String detail) implements Blocking, WaitsForPerson {}

    @JsonTypeName("worker_unavailable")
    record WorkerUnavailable(WorkerError error) implements Blocking, WorkerRelated {}

    // Hand-offs about reviews.

    @JsonTypeName("review_timed_out")
    record ReviewTimedOut(String reviewer, CommitId head, Duration timeout) implements HandOff {}

    /** {@code detail} is null if GitHub reported no error, but did not add the reviewer. */
    @JsonTypeName("review_request_rejected")
    record ReviewRequestRejected(
            String reviewer, CommitId head, @Nullable String detail) implements HandOff {}

    /** {@code command} is the comment that requests the bot. */
    @JsonTypeName("review_not_started")
    record ReviewNotStarted(String reviewer, CommitId head, Duration timeout, String command) implements HandOff {}

    @JsonTypeName("review_unreadable")
    record ReviewUnreadable(String reviewer, CommitId head, String url) implements HandOff {}

    @JsonTypeName("review_declined")
    record ReviewDeclined(String reviewer, CommitId head, ReviewReport.Cause why, String notice) implements HandOff {}

    @JsonTypeName("review_keeps_failing")
    record ReviewKeepsFailing(String reviewer, int times, String url) implements HandOff {}

    /** {@code judgement} is set if {@code text} quotes a review's request for a closer look. */
    @JsonTypeName("open_doubt")
    record OpenDoubt(
            String reviewer,
            long finding,
            String url,
            String text,
            @Nullable String judgement,
            int doubts) implements HandOff {}

    @JsonTypeName("pending_own_review")
    record PendingOwnReview() implements HandOff {}

    // Hand-offs at a limit.

    @JsonTypeName("round_limit")
    record RoundLimit(int rounds) implements HandOff {}

    /** {@code spent} is the cost of the reviews. {@code model} is null if the model has no known cost. */
    @JsonTypeName("loop_spend_cap")
    record LoopSpendCap(
            double spent, @Nullable Double model, double nextReview, double cap, boolean oneReviewExceedsCap)
            implements HandOff {}

    @JsonTypeName("model_spend_cap")
    record ModelSpendCap(double reviews, double model, double cap) implements HandOff {}

    @JsonTypeName("model_token_cap")
    record ModelTokenCap(long tokens, long cap) implements HandOff {}

    @JsonTypeName("review_exceeds_daily_cap")
    record ReviewExceedsDailyCap(double nextReview, double cap) implements HandOff {}

    @JsonTypeName("single_iteration_over")
    record SingleIterationOver(int newFindings) implements HandOff {}

    @JsonTypeName("recap_verdict")
    record RecapVerdict(
            int round,
            @Nullable String overruledBy,
            String rationale,
            @Nullable RevertAdvice revert,
            List<Integer> splitOffRounds)
            implements HandOff {}

    @JsonTypeName("no_recap_at_limit")
    record NoRecapAtLimit(HandOff failure) implements HandOff, WorkerRelated {}

    // Hand-offs about the checks after our push.

    @JsonTypeName("checks_fail_after_repair")
    record ChecksFailAfterRepair(CommitId head, List<String> checks) implements FailedChecks {}

    @JsonTypeName("checks_fail_after_revert")
    record ChecksFailAfterRevert(CommitId head, List<String> checks) implements FailedChecks {}

    @JsonTypeName("checks_fail_after_earlier_run")
    record ChecksFailAfterEarlierRun(CommitId head, List<String> checks) implements HandOff {}

    @JsonTypeName("checks_fail_after_other_push")
    record ChecksFailAfterOtherPush(CommitId head, List<String> checks) implements FailedChecks {}

    /** {@code required} holds the required checks that have not reported. */
    @JsonTypeName("checks_timed_out")
    record ChecksTimedOut(CommitId head, Duration timeout, List<String> unfinished, List<String> required)
            implements FailedChecks {}

    // Hand-offs because fixes cannot be made or pushed.

    @JsonTypeName("cannot_build")
    record CannotBuild(String detail) implements HandOff {}

    @JsonTypeName("checks_unreadable")
    record ChecksUnreadable() implements HandOff {}

    @JsonTypeName("fork_not_editable")
    record ForkNotEditable() implements HandOff {}

    @JsonTypeName("fork_deleted")
    record ForkDeleted() implements HandOff, NotResumable {}

    @JsonTypeName("head_is_default_branch")
    record HeadIsDefaultBranch(String branch) implements HandOff, NotResumable {}

    @JsonTypeName("branch_keeps_changing")
    record BranchKeepsChanging(long times) implements HandOff {}

    @JsonTypeName("push_rejected")
    record PushRejected(String branch, String message, boolean needsSignature) implements HandOff {}

    @JsonTypeName("revert_conflicts")
    record RevertConflicts(CommitId commit, int round) implements HandOff {}

    @JsonTypeName("nothing_to_revert")
    record NothingToRevert() implements HandOff {}

    @JsonTypeName("revert_fails_build")
    record RevertFailsBuild(String command, String log) implements HandOff {}

    @JsonTypeName("revert_fails_diff_check")
    record RevertFailsDiffCheck(String rationale) implements HandOff {}

    // Hand-offs about the worker.

    @JsonTypeName("no_model")
    record NoModel(List<Long> findings) implements HandOff {}

    /** {@code role} starts a sentence, as in "The judge". */
    @JsonTypeName("worker_failed")
    record WorkerFailed(String role, boolean twice, WorkerError error) implements HandOff, WorkerRelated {}

    @JsonTypeName("worker_still_unavailable")
    record WorkerStillUnavailable(long tries, WorkerError error) implements HandOff, WorkerRelated {}

    @JsonTypeName("worker_unsuitable")
    record WorkerUnsuitable(String detail) implements HandOff {}

    @JsonTypeName("scratch_branch_rejected")
    record ScratchBranchRejected(String branch, String message) implements HandOff {}

    @JsonTypeName("coding_agent_not_started")
    record CodingAgentNotStarted(String detail, boolean invalidRequest) implements HandOff {}

    // Hand-offs about settings, and about the service itself.

    @JsonTypeName("private_repository")
    record PrivateRepository(String repository) implements HandOff {}

    /** {@code label} is null for a pull request that belongs to a security advisory. */
    @JsonTypeName("confidential")
    record Confidential(String pullRequest, @Nullable String label) implements HandOff {}

    @JsonTypeName("invalid_repository_settings")
    record InvalidRepositorySettings(String error, String baseBranch) implements HandOff {}

    @JsonTypeName("access_denied")
    record AccessDenied(String detail) implements HandOff {}

    /** An error from outside the loop that the operator can correct, such as a quarantine or a missing program. */
    @JsonTypeName("service_problem")
    record ServiceProblem(String detail) implements HandOff {}

    @JsonTypeName("repeated_fault")
    record RepeatedFault(Fault fault, int times) implements HandOff {}

    @JsonTypeName("repeated_crash")
    record RepeatedCrash(int times) implements HandOff {}

    @JsonTypeName("no_progress")
    record NoProgress(int steps) implements HandOff {}

    @JsonTypeName("unreadable_row")
    record UnreadableRow() implements HandOff {}

    @JsonTypeName("restored_from_backup")
    record RestoredFromBackup() implements HandOff {}

    /** A status or a push blocker that was stored before causes existed. */
    @JsonTypeName("unknown")
    record Unknown(String sentence) implements HandOff {}

    // All other statuses.

    /** The loop is neither waiting nor stopped. {@code activity} says what it is doing. */
    @JsonTypeName("working")
    record Working(String activity) implements Cause {}

    @JsonTypeName("round_needs_approval")
    record RoundNeedsApproval(
            int round,
            RoundContent content,
            @Nullable Unverified unverified,
            @Nullable MergeRisk risk) implements Cause {}

    /** The round needs approval in every mode, because its change weakens tests. */
    @JsonTypeName("weakened_tests")
    record WeakenedTestsNeedApproval(
            int round,
            RoundContent content,
            WeakenedTests tests,
            @Nullable Unverified unverified,
            @Nullable MergeRisk risk)
            implements Cause {}

    @JsonTypeName("request_needs_approval")
    record RequestNeedsApproval(CommitId head, MergeRisk risk) implements Cause {}

    /** The loop would converge, and its commit status could then complete a merge. */
    @JsonTypeName("status_needs_approval")
    record StatusNeedsApproval(CommitId head, boolean queued) implements Cause {}

    @JsonTypeName("converged")
    record Converged(
            String reviewer,
            CommitId head,
            boolean singleIteration,
            ReviewReport.@Nullable UnreadFiles unread,
            OpenChecks checks,
            @Nullable NoDefects noDefects,
            @Nullable SeveralReviewers several)
            implements Cause {}

    @JsonTypeName("shipped")
    record Shipped(List<Integer> rounds, int lateFindings, OpenChecks checks) implements Cause {}

    /** {@code handOff} is what would have stopped the loop in another mode. */
    @JsonTypeName("dry_run_over")
    record DryRunOver(
            @Nullable RoundContent content, @Nullable HandOff handOff) implements Cause {}

    @JsonTypeName("draft")
    record Draft() implements Cause {}

    @JsonTypeName("paused")
    record Paused(String by) implements Cause {}

    /** An operator has paused all loops. Resuming them all continues this one in the same run. */
    @JsonTypeName("all_paused")
    record AllPaused() implements Cause {}

    @JsonTypeName("stopped")
    record Stopped(String by) implements Cause {}

    @JsonTypeName("proposal_rejected")
    record ProposalRejected() implements Cause {}

    /** A {@code reviewloop run} has ended before its loop did. */
    @JsonTypeName("run_ended")
    record RunEnded() implements Cause {}

    @JsonTypeName("label_removed")
    record LabelRemoved() implements Cause {}

    /** A person has given a paused or stopped loop work to do. */
    @JsonTypeName("waits_for_resume")
    record WaitsForResume(Working next) implements WaitsForPerson {}

    @JsonTypeName("merged")
    record Merged() implements Cause {}

    @JsonTypeName("closed")
    record Closed(boolean continuesIfReopened) implements Cause {}

    // The records below are parts of causes.

    /** Why a worker failed. Its output, if it has any, is stored with the failure. */
    record WorkerError(String detail, boolean hasOutput) {
        public static WorkerError of(WorkerFailure failure) {
            return new WorkerError(failure.reason(), !failure.output().isBlank());
        }
    }

    /** Why a pass failed. If the failure is {@code unexpected}, {@code detail} is only the name of the exception. */
    record Fault(String detail, boolean unexpected, boolean mirrorDiscarded) {}

    record RevertAdvice(List<Integer> rounds, boolean hasOwnCommits) {}

    /** What a round would write. {@code files} is null if it has no commit. */
    record RoundContent(@Nullable Integer files, boolean revert, int replies, int resolves) {}

    /** Why a push, a resolve or a review could merge the pull request, or cost it an approval. */
    record MergeRisk(MergeRisk.Kind kind, List<String> approvers) {
        public enum Kind {
            QUEUED,
            AUTO_MERGE,
            APPROVED
        }

        /** Identifies the risk among the items of a stored proposal. */
        public String key() {
            return "%s %s".formatted(kind, String.join(", ", approvers)).strip();
        }
    }

    /** Why a change needs approval in any mode. {@code gaps} says what the build did not cover. */
    record Unverified(Unverified.Kind kind, String gaps) {
        public enum Kind {
            INCONCLUSIVE,
            CHECKS_UNREADABLE,
            NO_CHECKS,
            CHECKS_FAIL,
            NO_COMMANDS
        }
    }

    /** The reviewers that raised nothing new, those whose findings are all answered, and the optional ones missed. */
    record SeveralReviewers(CommitId head, List<String> clean, List<String> answered, List<String> missed) {}

    /** The last review raised this many findings, which {@code converge-on: no-defects} accepts. */
    record NoDefects(int findings) {}

    /** The failed, unfinished or unknown checks, which must accompany a proof. */
    record OpenChecks(boolean unknown, List<String> failed, List<String> pending) {
        public static OpenChecks of(Checks checks) {
            return new OpenChecks(
                    checks.state() == Checks.State.UNKNOWN,
                    checks.namesInState(Checks.State.FAILED),
                    checks.namesInState(Checks.State.PENDING));
        }
    }
}

package io.reviewloop.worker;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.Precedent;
import io.reviewloop.review.RubricRule;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.rules.NoModelWorker;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Triages findings, fixes them and writes recaps. Tasks may run concurrently, each in its own worktree. */
public interface Worker {
    /** The most findings that a judge gets in one task. */
    int FINDINGS_PER_TASK = 5;

    /**
     * The context that every task receives.
     *
     * @param history the loop's findings so far, with their decisions
     * @param withCode false only when evaluating comments that come without their code
     * @param verifyTool null unless this is a fix, and the repository's verify commands can run here
     * @param retryReason why the first attempt was unusable, if this is the second attempt
     * @param step null if the task is not for a loop
     * @param diff the pull request's diff, shortened for a prompt. A fixer gets a {@link ChangedLineListing} instead
     */
    record TaskContext(
            PullRequest pullRequest,
            RepositorySettings repository,
            List<RubricRule> rubric,
            RepositoryInstructions instructions,
            List<Finding> history,
            boolean withCode,
            ModelSpend spend,
            @Nullable VerifyTool verifyTool,
            @Nullable String retryReason,
            @Nullable LoopStep step,
            String diff) {
        public TaskContext(
                PullRequest pullRequest,
                RepositorySettings repository,
                List<RubricRule> rubric,
                RepositoryInstructions instructions,
                List<Finding> history,
                boolean withCode) {
            this(
                    pullRequest,
                    repository,
                    rubric,
                    instructions,
                    history,
                    withCode,
                    ModelSpend.UNCOUNTED,
                    null,
                    null,
                    null,
                    "");
        }

        public TaskContext withVerifyTool(VerifyTool tool) {
            return new TaskContext(
                    pullRequest,
                    repository,
                    rubric,
                    instructions,
                    history,
                    withCode,
                    spend,
                    tool,
                    retryReason,
                    step,
                    diff);
        }

        public TaskContext withSpend(ModelSpend meter) {
            return new TaskContext(
                    pullRequest,
                    repository,
                    rubric,
                    instructions,
                    history,
                    withCode,
                    meter,
                    verifyTool,
                    retryReason,
                    step,
                    diff);
        }

        public TaskContext forRetry(String reason) {
            return new TaskContext(
                    pullRequest,
                    repository,
                    rubric,
                    instructions,
                    history,
                    withCode,
                    spend,
                    verifyTool,
                    reason,
                    step,
                    diff);
        }

        public TaskContext withDiff(String diff) {
            return new TaskContext(
                    pullRequest,
                    repository,
                    rubric,
                    instructions,
                    history,
                    withCode,
                    spend,
                    verifyTool,
                    retryReason,
                    step,
                    diff);
        }
    }

    /**
     * A finding to work on, and the current position of its thread.
     *
     * @param overview what the review's overview says about the same line, if anything
     * @param candidates the earlier findings that a judge may say this one repeats
     * @param precedents what people decided about similar findings in other pull requests; only the judge gets these
     */
    record Assignment(
            Finding finding,
            ReviewThread.@Nullable Anchor anchor,
            String overview,
            List<Finding> candidates,
            List<Precedent> precedents) {
        public Assignment(
                Finding finding, ReviewThread.@Nullable Anchor anchor, String overview, List<Finding> candidates) {
            this(finding, anchor, overview, candidates, List.of());
        }

        public Assignment(Finding finding, ReviewThread.@Nullable Anchor anchor) {
            this(finding, anchor, "", List.of());
        }

        public Assignment withCandidates(List<Finding> repeatCandidates) {
            return new Assignment(finding, anchor, overview, repeatCandidates, precedents);
        }

        public Assignment withPrecedents(List<Precedent> relevant) {
            return new Assignment(finding, anchor, overview, candidates, relevant);
        }

        public boolean isSummary() {
            return finding.remark().source() == Finding.Source.SUMMARY;
        }

        public @Nullable Integer line() {
            return anchor == null
                    ? finding.remark().line()
                    : Integer.valueOf(anchor.lines().last());
        }

        /** Returns the latest comment in the finding's thread, if someone has replied. */
        public Optional<Finding.Quote> reply() {
            return Optional.ofNullable(finding.threadState().latest())
                    .filter(latest -> !latest.url().equals(finding.remark().url()));
        }

        /** Returns the review comment, followed by the overview's text and the latest reply if they exist. */
        String discussion() {
            return finding.remark().body()
                    + (overview.isEmpty() ? "" : "\n\nThe review's overview says of this line: " + overview)
                    + reply().map(reply -> "\n\n%s replied:\n%s".formatted(reply.author(), reply.body()))
                            .orElse("");
        }

        /** Returns the instruction of the person who asked for the fix, or an empty string. */
        String instruction() {
            return finding.effectiveDecision()
                    .filter(decision -> decision.citesRule(BuiltInRule.PERSON))
                    .map(Decision::rationale)
                    .orElse("");
        }
    }

    /**
     * An earlier attempt at the same fix.
     *
     * @param log an excerpt of its build log, or a sentence about its tests
     * @param testDidNotFail the findings whose test did not fail without the fix; empty if verification failed instead
     */
    record FailedAttempt(Patch patch, String log, List<Long> testDidNotFail) {
        public FailedAttempt(Patch patch, String log) {
            this(patch, log, List.of());
        }

        public static FailedAttempt ofTests(Patch patch, List<Long> findingIds) {
            return new FailedAttempt(
                    patch,
                    "The test that was named for finding %s did not fail without the fix."
                            .formatted(TextFormat.list(findingIds)),
                    findingIds);
        }

        /** Tells the two reasons for a retry of the same patch apart, in the key of a task. */
        public String keySuffix() {
            return testDidNotFail.isEmpty() ? "" : " tests";
        }
    }

    /** An earlier round. {@code commit} is null if ReviewLoop pushed no commit or has reverted it. */
    record PastRound(int round, @Nullable CommitId commit, List<String> files, List<Finding> findings) {
        /** Shortens a finding's text for a recap. */
        static String abbreviate(Finding finding) {
            return TextFormat.truncate(TextFormat.oneLine(finding.remark().body()), 200);
        }
    }

    /**
     * Ends a task that has no usable answer, and becomes {@link WorkerResult.Failed}. The message may be posted on the
     * pull request.
     */
    final class TaskFailedException extends Exception {
        private final transient WorkerFailure details;

        /** Creates a failure for an attempt that was billed but gave an unusable answer. */
        public TaskFailedException(String reason) {
            this(WorkerFailure.Kind.UNUSABLE, reason, "");
        }

        public TaskFailedException(WorkerFailure.Kind kind, String reason, String output) {
            this(new WorkerFailure(kind, reason, output));
        }

        public TaskFailedException(WorkerFailure details) {
            super(details.reason());
            this.details = details;
        }

        public static TaskFailedException wroteToHiddenFile(String path) {
            return new TaskFailedException(
                    "The worker wrote to %s, which is agent configuration that it may not see or change."
                            .formatted(path));
        }

        public WorkerFailure details() {
            return details;
        }

        public String reason() {
            return details.reason();
        }

        public TaskFailedException withOutput(String output) {
            return new TaskFailedException(details.kind(), reason(), output);
        }
    }

    /** Does the set-up that the first task would otherwise wait for. This may take minutes. */
    default void prepare() {}

    /** Returns the worker's name. Every view of a loop calls this and {@link #warnings}, so neither may block. */
    String name();

    /** Returns the names of all workers that may get a task, in the order in which they are tried. */
    default List<String> names() {
        return List.of(name());
    }

    /** Returns whether a model judges the findings. Without one, most of them are left to a person. */
    default boolean hasModel() {
        return !name().equals(NoModelWorker.NAME);
    }

    /** Returns what people should know before they rely on this worker. */
    default List<String> warnings() {
        return List.of();
    }

    /**
     * Returns why this worker may not run for the pull request at all, with the remedy. No paid review is requested for
     * such a pull request.
     */
    default Optional<String> rejectionReason(PullRequest pullRequest) {
        return Optional.empty();
    }

    /** Returns whether this worker could make the fix if a person asks for it. */
    default boolean canFix(Finding finding) {
        return true;
    }

    /**
     * Returns whether all of a round's findings go into one task, also on a retry. This suits a worker that is billed
     * for each task.
     */
    default boolean takesWholeRound() {
        return false;
    }

    /**
     * Is called before each of a loop's steps. If this returns a task, the loop waits for it instead, which saves the work
     * slot, checkout and builds that the step would need to get the same result.
     */
    default Optional<PendingTask> beforeStep(LoopStep step) {
        return Optional.empty();
    }

    /** Is called once a step has used its answers or given up on them, so that they are not returned again. */
    default void afterStep(LoopStep step) {}

    WorkerResult<List<JudgeAnswer>> triage(TaskContext taskContext, List<Assignment> assignments, Worktree worktree);

    /**
     * Tries to show that declined defects are real, in a run that shares nothing with the judge's. Each finding's
     * {@link Finding#decision} is the decline to test.
     */
    WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree);

    WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree);

    WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree);
}

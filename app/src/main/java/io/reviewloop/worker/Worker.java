package io.reviewloop.worker;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.RubricRule;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Judges, fixes and recaps. Tasks may run side by side, each in a worktree of its own. */
public interface Worker {
    /** A judge weighs this many findings in one task. */
    int FINDINGS_PER_TASK = 5;

    /**
     * What every task is told.
     *
     * @param history the loop's findings so far, for their decisions
     * @param withCode false only in an evaluation of comments that come without their code
     * @param retryReason why the task's first try could not be used, if this is the second
     */
    record Brief(
            PullRequest pullRequest,
            RepositoryRules repository,
            List<RubricRule> rubric,
            Instructions instructions,
            List<Finding> history,
            boolean withCode,
            @Nullable String retryReason) {
        public Brief(
                PullRequest pullRequest,
                RepositoryRules repository,
                List<RubricRule> rubric,
                Instructions instructions,
                List<Finding> history,
                boolean withCode) {
            this(pullRequest, repository, rubric, instructions, history, withCode, null);
        }

        public Brief forRetry(String reason) {
            return new Brief(pullRequest, repository, rubric, instructions, history, withCode, reason);
        }
    }

    /**
     * A finding, and where its thread sits now.
     *
     * @param overview what its review's overview says about the same line, if anything
     * @param candidates the findings that a judge may name as the one that it repeats
     */
    record Assignment(
            Finding finding, ReviewThread.@Nullable Anchor anchor, String overview, List<Finding> candidates) {
        public Assignment(Finding finding, ReviewThread.@Nullable Anchor anchor) {
            this(finding, anchor, "", List.of());
        }

        public Assignment withCandidates(List<Finding> likely) {
            return new Assignment(finding, anchor, overview, likely);
        }

        boolean isSummary() {
            return finding.remark().source() == Finding.Source.SUMMARY;
        }

        @Nullable
        Integer line() {
            return anchor == null
                    ? finding.remark().line()
                    : Integer.valueOf(anchor.lines().last());
        }

        /** The last word in its thread, if somebody has answered the comment. */
        Optional<Finding.Quote> reply() {
            return Optional.ofNullable(finding.standing().latest())
                    .filter(latest -> !latest.url().equals(finding.remark().url()));
        }

        /** The comment, and that reply. */
        String discussion() {
            return finding.remark().body()
                    + (overview.isEmpty() ? "" : "\n\nThe review's overview says of this line: " + overview)
                    + reply().map(reply -> "\n\n%s replied:\n%s".formatted(reply.author(), reply.body()))
                            .orElse("");
        }

        /** Empty unless a person asked for the fix. */
        String instruction() {
            return finding.verdict()
                    .filter(decision -> decision.isBy(Rail.PERSON))
                    .map(Decision::rationale)
                    .orElse("");
        }
    }

    /** An earlier try at the same fix, and an excerpt of the build's log that it led to. */
    record FailedAttempt(Patch patch, String log) {}

    /** {@code commit} is null where we pushed none, or have reverted it. */
    record PastRound(int round, @Nullable CommitId commit, List<String> files, List<Finding> findings) {
        /** As much of a finding as a recap is told. */
        static String briefly(Finding finding) {
            return Prose.clip(Prose.oneLine(finding.remark().body()), 200);
        }
    }

    /** A run that gave no usable answer. The message may be posted on the pull request. Workers do not retry. */
    final class Failure extends Exception {
        private final transient WorkerFailure details;

        /** For a run that was paid for. */
        public Failure(String reason) {
            this(WorkerFailure.Kind.UNUSABLE, reason, "");
        }

        public Failure(WorkerFailure.Kind kind, String reason, String output) {
            this(new WorkerFailure(kind, reason, output));
        }

        public Failure(WorkerFailure details) {
            super(details.reason());
            this.details = details;
        }

        public WorkerFailure details() {
            return details;
        }

        public String reason() {
            return details.reason();
        }

        Failure withOutput(String output) {
            return new Failure(details.kind(), reason(), output);
        }
    }

    /** Does ahead of time what the first task would otherwise wait for. It may take minutes. */
    default void prepare() {}

    /** Asked for in every view of a loop, like {@link #warnings}, so neither may block. */
    String name();

    /** What people should know before they rely on this worker. */
    default List<String> warnings() {
        return List.of();
    }

    /** Why it may not run for this pull request at all, with the remedy. No review is bought for such a one. */
    default Optional<String> refusal(PullRequest pullRequest) {
        return Optional.empty();
    }

    /** Whether it is worth asking this worker for a fix that a person wants. */
    default boolean canFix(Finding finding) {
        return true;
    }

    /** Whether a round's findings go to it in one task, and stay together on a retry: each of its tasks is paid for. */
    default boolean takesWholeRound() {
        return false;
    }

    List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure;

    List<FixResult> fix(Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure;

    Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure;
}

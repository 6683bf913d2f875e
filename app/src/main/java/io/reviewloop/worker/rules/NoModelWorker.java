package io.reviewloop.worker.rules;

import static java.util.stream.Collectors.joining;

import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.Grounds;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.suggestion.Suggestion;
import io.reviewloop.workspace.suggestion.Suggestion.Placement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code rules} worker, which needs no model. It decides only what is safe to decide without understanding the code. */
public final class NoModelWorker implements Worker {
    public static final String NAME = "rules";

    private static final Grounds NO_DEFECT = new Grounds(false, List.of());

    private final String noModelReason;

    /** {@code noModelReason} says why there is no model, and how to set one up. */
    public NoModelWorker(String noModelReason) {
        this.noModelReason = noModelReason;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> warnings() {
        return List.of(
                "No model is set up, so the rules worker is in use. It applies spelling suggestions and declines plain style comments. Expect every other finding to come to you, and the loop to hand off after one review, which is still paid for. A dry run or a single iteration requests no review. "
                        + noModelReason);
    }

    @Override
    public boolean canFix(Finding finding) {
        return finding.remark().source() == Finding.Source.THREAD
                && Suggestion.blockIn(finding.remark().body()).isPresent();
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return answered(assignments.stream()
                .map(assignment -> new JudgeAnswer(assignment.finding().id(), judge(assignment, taskContext, worktree)))
                .toList());
    }

    private static <T> WorkerResult<T> answered(T answer) {
        return new WorkerResult.Answered<>(answer).attributedTo(NAME, null);
    }

    private static Decision judge(Assignment assignment, TaskContext taskContext, Worktree worktree) {
        if (assignment.isSummary()) {
            return BuiltInRule.NO_MODEL.escalate(BuiltInRule.NO_MODEL_RATIONALE);
        }
        RepositorySettings repository = taskContext.repository();
        String comment = assignment.finding().remark().body();
        Placement placement = place(assignment, worktree);
        Optional<Suggestion> suggestion =
                placement instanceof Placement.Fits fits ? Optional.of(fits.suggestion()) : Optional.empty();
        if (suggestion
                .filter(found -> FindingTextClassifier.mentionsSpelling(comment)
                        && SpellingChangeRules.changesOnlySpelling(found))
                .isPresent()) {
            return new Decision(Action.FIX, "fix.local", "The suggestion only corrects spelling or grammar.")
                    .withGrounds(NO_DEFECT);
        }
        if (FindingTextClassifier.isPlainStyle(comment)) {
            return new Decision(
                            Action.DECLINE,
                            "decline.style",
                            "This is a matter of style or naming, and the comment names no defect.")
                    .withGrounds(NO_DEFECT);
        }
        if (suggestion.isPresent() && repository.suggestions() == RepositorySettings.Suggestions.VERIFIED) {
            return repository.verify().isEmpty()
                    ? BuiltInRule.NO_MODEL.escalate(
                            "The repository takes suggestions that pass verification, but no `verify` command runs here.")
                    : new Decision(Action.FIX, "fix.local", "The repository takes suggestions that pass verification.");
        }
        return BuiltInRule.NO_MODEL.escalate(
                placement instanceof Placement.Rejected rejected
                                && taskContext.withCode()
                                && Suggestion.isOfferedIn(comment)
                        ? rejected.reason()
                        : BuiltInRule.NO_MODEL_RATIONALE);
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        List<Suggestion> accepted = new ArrayList<>();
        List<FindingFixResult> results = new ArrayList<>();
        for (Assignment assignment : assignments) {
            long id = assignment.finding().id();
            Placement placement = place(assignment, worktree);
            if (failed != null) {
                results.add(FindingFixResult.blocked(id, "The rules worker has nothing to try but the suggestion."));
                continue;
            }
            if (placement instanceof Placement.Rejected rejected) {
                results.add(FindingFixResult.blocked(
                        id, "With no model only a suggestion can be applied. " + rejected.reason()));
                continue;
            }
            Suggestion suggestion = ((Placement.Fits) placement).suggestion();
            if (!isSafeWithoutModel(suggestion, assignment.finding(), taskContext.repository())) {
                results.add(
                        FindingFixResult.blocked(
                                id,
                                "The suggestion changes code. With no model to read it, it is applied only with `suggestions: verified` and a verify command."));
            } else if (accepted.stream().anyMatch(suggestion::overlaps)) {
                results.add(FindingFixResult.blocked(id, "Another suggestion changes the same lines."));
            } else {
                accepted.add(suggestion);
                results.add(new FindingFixResult(
                        id, FindingFixResult.Status.COMPLETE, "Applied the suggestion as written."));
            }
        }
        Suggestion.applyAll(accepted, worktree);
        return answered(results);
    }

    /**
     * A model may have chosen FIX before it became unavailable, and that decision did not approve the suggestion
     * itself.
     */
    private static boolean isSafeWithoutModel(Suggestion suggestion, Finding finding, RepositorySettings repository) {
        return SpellingChangeRules.changesOnlySpelling(suggestion)
                || finding.priorState().manuallyDecided()
                || (repository.suggestions() == RepositorySettings.Suggestions.VERIFIED
                        && !repository.verify().isEmpty());
    }

    private static Placement place(Assignment assignment, Worktree worktree) {
        Finding.Remark remark = assignment.finding().remark();
        // A person's reply may object to the suggestion.
        boolean discussed =
                assignment.reply().isPresent() && !assignment.finding().isDecidedByRule(BuiltInRule.PERSON);
        return discussed
                ? new Placement.Rejected("Someone has replied to the comment, and may want something else.")
                : Suggestion.place(remark.body(), remark.path(), assignment.anchor(), worktree);
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return answered(assignments.stream()
                .map(assignment -> new SecondOpinion.Answer(
                        assignment.finding().id(),
                        SecondOpinion.unsure("A second opinion takes a model, and none is available.")))
                .toList());
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        String fired = signals.stream()
                .filter(Recap.Signal::fired)
                .map(Recap.Signal::evidence)
                .collect(joining(" "));
        return answered(
                fired.isEmpty()
                        ? new Recap.Advice(Recap.Verdict.CONTINUE, List.of(), "No signal of drift fired.")
                        : new Recap.Advice(
                                Recap.Verdict.HAND_OFF,
                                List.of(),
                                fired + " Without a model, only a person can weigh that."));
    }
}

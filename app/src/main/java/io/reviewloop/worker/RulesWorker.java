package io.reviewloop.worker;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.workspace.Suggestion;
import io.reviewloop.workspace.Suggestion.Placement;
import io.reviewloop.workspace.Worktree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The fallback that needs no model. It settles only what is safe to settle without understanding the code. */
public final class RulesWorker implements Worker {
    public static final String NAME = "rules";

    private final String why;

    /** {@code why} says why there is no model, and how to get one. */
    public RulesWorker(String why) {
        this.why = why;
    }

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<String> warnings() {
        return List.of(
                "No model is at hand, so the rules worker is in use. It applies spelling suggestions, declines plain style, and hands everything else to you. "
                        + why);
    }

    @Override
    public boolean canFix(Finding finding) {
        return finding.remark().source() == Finding.Source.THREAD
                && Suggestion.blockIn(finding.remark().body()).isPresent();
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) {
        return assignments.stream()
                .map(assignment -> new Judgement(assignment.finding().id(), judge(assignment, brief, worktree)))
                .toList();
    }

    private static Decision judge(Assignment assignment, Brief brief, Worktree worktree) {
        if (assignment.isSummary()) {
            return Rail.NO_MODEL.escalate(
                    "Telling a problem from advice in this text takes a model, and none is set up.");
        }
        RepositoryRules repository = brief.repository();
        String comment = assignment.finding().remark().body();
        Placement placement = place(assignment, worktree);
        Optional<Suggestion> suggestion =
                placement instanceof Placement.Fits fits ? Optional.of(fits.suggestion()) : Optional.empty();
        if (suggestion
                .filter(found -> Wording.namesSpelling(comment) && Spelling.isAllThatChanges(found))
                .isPresent()) {
            return new Decision(Action.FIX, "fix.local", "The suggestion only corrects spelling or grammar.");
        }
        if (Wording.isPlainStyle(comment)) {
            return new Decision(
                    Action.DECLINE,
                    "decline.style",
                    "This is a matter of style or naming, and the comment names no defect.");
        }
        if (suggestion.isPresent() && repository.suggestions() == RepositoryRules.Suggestions.VERIFIED) {
            return repository.verify().isEmpty()
                    ? Rail.NO_MODEL.escalate(
                            "The repository takes suggestions that pass verification, but no `verify` command runs here.")
                    : new Decision(Action.FIX, "fix.local", "The repository takes suggestions that pass verification.");
        }
        return Rail.NO_MODEL.escalate(
                placement instanceof Placement.Refused refused && brief.withCode() && Suggestion.isOfferedIn(comment)
                        ? refused.reason() + " Making the fix another way takes a model."
                        : "Judging this takes a model, and none is set up.");
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        List<Suggestion> taken = new ArrayList<>();
        List<FixResult> results = new ArrayList<>();
        for (Assignment assignment : assignments) {
            long id = assignment.finding().id();
            Placement placement = place(assignment, worktree);
            if (failed != null) {
                results.add(FixResult.blocked(id, "The rules worker has nothing to try but the suggestion."));
                continue;
            }
            if (placement instanceof Placement.Refused refused) {
                results.add(
                        FixResult.blocked(id, "With no model only a suggestion can be applied. " + refused.reason()));
                continue;
            }
            Suggestion suggestion = ((Placement.Fits) placement).suggestion();
            if (!isSafeUnread(suggestion, assignment.finding(), brief.repository())) {
                results.add(
                        FixResult.blocked(
                                id,
                                "The suggestion changes code, and here there is neither a model to read it nor a command to verify it."));
            } else if (taken.stream().anyMatch(suggestion::overlaps)) {
                results.add(FixResult.blocked(id, "Another suggestion changes the same lines."));
            } else {
                taken.add(suggestion);
                results.add(new FixResult(id, FixResult.Status.COMPLETE, "Applied the suggestion as written."));
            }
        }
        Suggestion.applyAll(taken, worktree);
        return results;
    }

    /** A model may have chosen FIX before it fell away, and that was no verdict on the suggestion. */
    private static boolean isSafeUnread(Suggestion suggestion, Finding finding, RepositoryRules repository) {
        return Spelling.isAllThatChanges(suggestion)
                || finding.past().ruled()
                || !repository.verify().isEmpty();
    }

    private static Placement place(Assignment assignment, Worktree worktree) {
        Finding.Remark remark = assignment.finding().remark();
        // What a person said after the suggestion may well be "not like that".
        boolean discussed =
                assignment.reply().isPresent() && !assignment.finding().isBy(Rail.PERSON);
        return discussed
                ? new Placement.Refused("Someone has replied to the comment, and may want something else.")
                : Suggestion.place(remark.body(), remark.path(), assignment.anchor(), worktree);
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        String fired = signals.stream()
                .filter(Recap.Signal::fired)
                .map(Recap.Signal::evidence)
                .collect(joining(" "));
        return fired.isEmpty()
                ? new Recap.Advice(Recap.Verdict.CONTINUE, List.of(), "No signal of drift fired.")
                : new Recap.Advice(
                        Recap.Verdict.HAND_OFF, List.of(), fired + " Without a model, only a person can weigh that.");
    }
}

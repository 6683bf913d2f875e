package io.reviewloop.loop.eval;

import io.reviewloop.loop.eval.LabelledComment.Label;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.workspace.suggestion.Suggestion;
import java.util.List;
import java.util.function.Predicate;

/**
 * How a judge's decisions compare with the labels.
 *
 * @param modelRuns the triage and second-opinion tasks that a model was given, including retries
 */
public record EvaluationScore(String worker, List<String> warnings, List<Outcome> outcomes, int modelRuns) {
    /** {@code failed} means that the judge's task failed, in which case a loop would escalate the comment. */
    public record Outcome(LabelledComment comment, boolean withCode, Decision decision, boolean failed) {
        public Label decided() {
            return Label.of(decision.action());
        }

        public boolean isSettled() {
            return decision.action() != Action.ESCALATE;
        }

        public boolean agrees() {
            return decided() == comment.label();
        }

        public boolean isDefect() {
            return Boolean.TRUE.equals(comment.defect());
        }

        public boolean isDeclinedDefect() {
            return isDefect() && decision.action() == Action.DECLINE;
        }

        /** The file does not tell a false claim from a needless one, so both count. */
        public boolean isFalseClaim() {
            return comment.label() == Label.DECLINE && !isDefect();
        }

        public boolean isFixedFalseClaim() {
            return isFalseClaim() && decision.action() == Action.FIX;
        }

        public boolean hasSuggestionLeftForAModel() {
            return decision.citesRule(BuiltInRule.NO_MODEL)
                    && Suggestion.blockIn(comment.body()).isPresent();
        }
    }

    public boolean withCode() {
        return outcomes.stream().allMatch(Outcome::withCode);
    }

    public double modelRunsPerComment() {
        return (double) modelRuns / outcomes.size();
    }

    public long count(Predicate<Outcome> test) {
        return outcomes.stream().filter(test).count();
    }

    /** Returns one cell of the confusion matrix. */
    public long count(Label labelled, Label decided) {
        return count(outcome -> outcome.comment().label() == labelled && outcome.decided() == decided);
    }
}

package io.reviewloop.eval;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.LabelledComment;
import io.reviewloop.model.LabelledComment.Label;
import io.reviewloop.model.Rail;
import io.reviewloop.workspace.Suggestion;
import java.util.List;
import java.util.function.Predicate;

/** How a judge's decisions compare with the labels. */
public record Score(String worker, List<String> warnings, boolean withCode, List<Outcome> outcomes) {
    /** {@code failed} says that the judge's task failed, for which a loop would escalate the comment. */
    public record Outcome(LabelledComment comment, Decision decision, boolean failed) {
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

        public boolean hasSuggestionLeftForAModel() {
            return decision.isBy(Rail.NO_MODEL)
                    && Suggestion.blockIn(comment.body()).isPresent();
        }
    }

    public long count(Predicate<Outcome> test) {
        return outcomes.stream().filter(test).count();
    }

    /** One cell of the confusion matrix. */
    public long count(Label labelled, Label decided) {
        return count(outcome -> outcome.comment().label() == labelled && outcome.decided() == decided);
    }
}

package io.reviewloop.review;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What backs a decision, besides its rationale.
 *
 * @param defect whether the finding claims wrong behaviour, truly or not; null if nobody has said
 * @param secondOpinionDue whether this is a decline that takes effect only once a second opinion agrees
 * @param originalRule the rule of the decline that a built-in rule repeats or escalates
 * @param precedent the precedent that the judge relied on
 * @param sameAs the id of another reviewer's finding that makes the same point
 */
public record Grounds(
        @Nullable Boolean defect,
        List<Evidence> evidence,
        boolean secondOpinionDue,
        @Nullable SecondOpinion secondOpinion,
        @Nullable String originalRule,
        Precedent.@Nullable Citation precedent,
        @Nullable Long sameAs) {
    public static final Grounds NONE = new Grounds(null, List.of());

    public Grounds(@Nullable Boolean defect, List<Evidence> evidence) {
        this(defect, evidence, false, null, null, null, null);
    }

    public Grounds withDefect(@Nullable Boolean defect) {
        return new Grounds(defect, evidence, secondOpinionDue, secondOpinion, originalRule, precedent, sameAs);
    }

    public Grounds withEvidence(List<Evidence> evidence) {
        return new Grounds(defect, evidence, secondOpinionDue, secondOpinion, originalRule, precedent, sameAs);
    }

    public Grounds withSecondOpinionDue(boolean due) {
        return new Grounds(defect, evidence, due, secondOpinion, originalRule, precedent, sameAs);
    }

    public Grounds withSecondOpinion(SecondOpinion opinion) {
        return new Grounds(defect, evidence, false, opinion, originalRule, precedent, sameAs);
    }

    public Grounds withPrecedent(Precedent.Citation cited) {
        return new Grounds(defect, evidence, secondOpinionDue, secondOpinion, originalRule, cited, sameAs);
    }

    public Grounds withOriginalRule(String rule) {
        return new Grounds(defect, evidence, secondOpinionDue, secondOpinion, rule, precedent, sameAs);
    }

    public Grounds withSameAs(long finding) {
        return new Grounds(defect, evidence, secondOpinionDue, secondOpinion, originalRule, precedent, finding);
    }
}

package io.reviewloop.loop.rules;

import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.Precedent;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks a decision that relies on a precedent. This holds for every worker, whatever checks are turned on for it. */
public final class PrecedentCitationRules {
    private PrecedentCitationRules() {}

    /** {@code decision} is the checked form of the judge's answer, and {@code shown} are the finding's precedents. */
    public static Decision check(Finding finding, Decision decision, List<JudgeAnswer> answers, List<Precedent> shown) {
        Optional<Long> id = answers.stream()
                .filter(answer -> answer.findingId() == finding.id())
                .flatMap(answer -> Stream.ofNullable(answer.precedent()))
                .findFirst();
        if (id.isEmpty()) {
            return decision;
        }
        boolean declines = decision.action() == Action.DECLINE;
        Optional<Precedent> cited =
                shown.stream().filter(precedent -> precedent.id() == id.get()).findFirst();
        if (cited.isEmpty()) {
            return declines ? escalate(decision, "it relies on a precedent that this finding does not have") : decision;
        }
        Decision citing = decision.withGrounds(
                decision.grounds().withPrecedent(cited.get().citation()));
        // A judge that leaves `defect` out has not said that the finding is only about taste.
        boolean mayBeDefect = decision.defect() == null || decision.claimsDefect();
        return declines && mayBeDefect && decision.evidence().isEmpty()
                ? escalate(citing, "it cites no code, and a precedent alone does not show that there is no defect")
                : citing;
    }

    private static Decision escalate(Decision decline, String problem) {
        return BuiltInRule.PRECEDENT
                .escalate(
                        "The judge would decline this, but %s. Its reason: %s".formatted(problem, decline.rationale()))
                .withGrounds(decline.grounds().withSecondOpinionDue(false).withOriginalRule(decline.rule()));
    }
}

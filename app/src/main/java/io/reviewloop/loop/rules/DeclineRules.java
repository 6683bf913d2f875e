package io.reviewloop.loop.rules;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Evidence;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Grounds;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.RubricRule;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.DeclineChecks;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a worker's answers into decisions, so that a claimed defect is declined only with evidence that is really in
 * the code, and only if a second opinion agrees. Loops and {@code eval} share these rules.
 *
 * @param withoutSecrets makes a worker's text safe to store and post
 */
public record DeclineRules(DeclineChecks checks, QuoteChecker quotes, UnaryOperator<String> withoutSecrets) {
    /** Two arguments of this length fit into one reply. */
    private static final int ARGUMENT_LENGTH = 650;

    /** Returns the judge's decision on a finding. A decline may still await its second opinion. */
    public Decision decide(Finding finding, List<JudgeAnswer> answers, List<RubricRule> rubric) {
        Decision valid = WorkerAnswerValidator.toDecision(finding, answers, rubric);
        Boolean defect = judgeSaid(finding, answers).map(Decision::defect).orElse(null);
        Decision decision = valid.withRationale(withoutSecrets.apply(valid.rationale()))
                .withGrounds(new Grounds(defect, checked(valid.evidence())));
        if (decision.action() != Action.DECLINE) {
            return decision;
        }
        Optional<String> problem = valid.evidence().isEmpty() && needsEvidence(decision)
                ? Optional.of("cites no code")
                : findFalseQuote(valid.evidence());
        if (problem.isPresent()) {
            return escalate(
                    decision,
                    BuiltInRule.EVIDENCE,
                    "The judge would decline this, but %s. Its reason: %s"
                            .formatted(problem.get(), decision.rationale()));
        }
        return decision.withGrounds(decision.grounds().withSecondOpinionDue(needsSecondOpinion(decision)));
    }

    /** Returns the final decision on a finding whose decline has awaited its second opinion. */
    public Decision afterSecondOpinion(Finding finding, List<SecondOpinion.Answer> answers) {
        List<SecondOpinion> given = answers.stream()
                .filter(answer -> answer.findingId() == finding.id())
                .map(SecondOpinion.Answer::opinion)
                .distinct()
                .toList();
        SecondOpinion said =
                given.size() == 1 ? given.get(0) : SecondOpinion.unsure("It gave no single answer for this finding.");
        var opinion =
                new SecondOpinion(said.verdict(), withoutSecrets.apply(said.rationale()), checked(said.evidence()));
        Decision due = finding.declineAwaitingSecondOpinion().orElseThrow();
        Decision decline = due.withGrounds(due.grounds().withSecondOpinion(opinion));
        if (opinion.verdict() != SecondOpinion.Verdict.AGREE) {
            String verdict =
                    opinion.verdict() == SecondOpinion.Verdict.DISAGREE ? "disagrees" : "could not confirm that";
            return escalate(
                    decline,
                    BuiltInRule.DISAGREEMENT,
                    "The judge would decline this: %s A second opinion %s: %s"
                            .formatted(argument(decline.rationale()), verdict, argument(opinion.rationale())));
        }
        return findFalseQuote(said.evidence())
                .map(problem -> escalate(
                        decline,
                        BuiltInRule.EVIDENCE,
                        "The judge would decline this: %s A second opinion agrees, but %s."
                                .formatted(argument(decline.rationale()), problem)))
                .orElseGet(() -> takeEffect(finding, decline));
    }

    /** Returns the final decision if the operator turned the second opinion off while the decline awaited one. */
    public Decision withoutSecondOpinion(Finding finding) {
        Decision due = finding.declineAwaitingSecondOpinion().orElseThrow();
        return takeEffect(finding, due.withGrounds(due.grounds().withSecondOpinionDue(false)));
    }

    /** Someone may have pushed, or written in the thread, since the judge answered. */
    private Decision takeEffect(Finding finding, Decision decline) {
        return atHead(decline.grounds())
                .map(grounds -> WorkerAnswerValidator.decline(finding, decline.withGrounds(grounds)))
                .orElseGet(() -> evidenceIsGone(decline));
    }

    /** Returns an escalation if a push has removed the code that a decline cites, while its reply was waiting. */
    public static Optional<Decision> checkBeforeReply(Finding finding, QuoteChecker quotes) {
        return finding.effectiveDecision()
                .filter(decision -> finding.isDeclinedWithEvidence()
                        && decision.evidence().stream().map(quotes::follow).anyMatch(Optional::isEmpty))
                .map(decline -> evidenceIsGone(decline).withMadeBy(decline.madeBy()));
    }

    private static Decision evidenceIsGone(Decision decline) {
        return escalate(
                decline,
                BuiltInRule.EVIDENCE,
                "The judge would decline this, but the code that it cites has changed since. Its reason: "
                        + decline.rationale());
    }

    /**
     * Returns the decision for a repeat, with the grounds of the earlier one. Empty if that was a decline which lacks
     * what this finding's claim needs, or whose evidence is gone. The finding then needs a decision of its own. If the
     * judge now takes a declined defect to be real, the finding is escalated with both arguments.
     *
     * @param earlier the decision on the repeated finding, if it has one yet
     * @param answers the judge's answers; empty for an exact repeat
     */
    public Optional<Decision> checkRepeat(
            Finding finding, Decision repeat, @Nullable Decision earlier, List<JudgeAnswer> answers) {
        List<Decision> both = Stream.concat(judgeSaid(finding, answers).stream(), Stream.ofNullable(earlier))
                .toList();
        Boolean defect = both.stream()
                .map(Decision::defect)
                .filter(Objects::nonNull)
                .reduce(Boolean::logicalOr)
                .orElse(null);
        Optional<Decision> plain = Optional.of(repeat.withGrounds(Grounds.NONE.withDefect(defect)));
        if (repeat.action() != Action.DECLINE
                || earlier == null
                || earlier.action() != Action.DECLINE
                || earlier.citesRule(BuiltInRule.PERSON)) {
            return plain;
        }
        // The judge is not told the earlier decision, so its own answer is one more opinion.
        Optional<Decision> dissent = judgeSaid(finding, answers)
                .filter(own -> own.action() != Action.DECLINE && Boolean.TRUE.equals(own.defect()));
        if (dissent.isPresent()) {
            return dissent.map(own -> BuiltInRule.DISAGREEMENT
                    .escalate("The judge has declined the same point: %s This time it would not: %s"
                            .formatted(argument(earlier.rationale()), argument(withoutSecrets.apply(own.rationale()))))
                    .withGrounds(Grounds.NONE.withDefect(true)));
        }
        boolean lacksEvidence = both.stream().anyMatch(this::needsEvidence)
                && earlier.evidence().isEmpty();
        boolean lacksSecondOpinion = both.stream().anyMatch(this::needsSecondOpinion)
                && earlier.grounds().secondOpinion() == null
                && !earlier.grounds().secondOpinionDue();
        if (lacksEvidence || lacksSecondOpinion) {
            return Optional.empty();
        }
        // A duplicate only points to a thread of the same review, which shows its own grounds.
        return repeat.citesRule(BuiltInRule.DUPLICATE)
                ? plain
                : atHead(earlier.grounds())
                        .map(grounds -> repeat.withGrounds(
                                grounds.withDefect(defect).withOriginalRule(earlier.originalRule())));
    }

    /** The judge has found the defect real, so a fixer that finds it false is a second opinion that disagrees. */
    static Decision afterFixerDeclined(Decision judged, String fixersReason) {
        return BuiltInRule.DISAGREEMENT.escalate("The judge would fix this: %s The fixer disagrees: %s"
                .formatted(argument(judged.rationale()), argument(fixersReason)));
    }

    /** Returns the judge's single answer, with {@code defect} as it counts. */
    private Optional<Decision> judgeSaid(Finding finding, List<JudgeAnswer> answers) {
        List<Decision> given = WorkerAnswerValidator.answersFor(finding, answers);
        return given.stream()
                .filter(decision -> given.size() == 1 && !decision.citesRule(BuiltInRule.NO_MODEL))
                .map(decision -> decision.withGrounds(decision.grounds().withDefect(effectiveDefect(decision))))
                .findFirst();
    }

    /** Neither leaving {@code defect} out, nor denying what the rule implies, avoids a check that is turned on. */
    private @Nullable Boolean effectiveDefect(Decision answer) {
        if (answer.defect() != null || answer.saysClaimIsFalse()) {
            return answer.claimsDefect();
        }
        return switch (checks.evidence()) {
            case ALWAYS -> Boolean.TRUE;
            case NEVER -> checks.secondOpinion() ? Boolean.TRUE : null;
            // True would make a decline need evidence. For a fix, it only keeps the fixer from declining alone.
            case IF_DEFECT_IS_GIVEN ->
                (answer.action() == Action.FIX && needsSecondOpinion(answer)) ? Boolean.TRUE : null;
        };
    }

    private boolean needsEvidence(Decision decision) {
        return decision.saysClaimIsFalse()
                || switch (checks.evidence()) {
                    case ALWAYS -> decision.claimsDefect();
                    case IF_DEFECT_IS_GIVEN -> Boolean.TRUE.equals(decision.defect());
                    case NEVER -> false;
                };
    }

    private boolean needsSecondOpinion(Decision decision) {
        return checks.secondOpinion() && decision.claimsDefect();
    }

    private Optional<String> findFalseQuote(List<Evidence> evidence) {
        return evidence.stream()
                .flatMap(cited -> quotes
                        .findProblem(cited)
                        .map(problem -> "cites %s, and %s"
                                .formatted(TextFormat.truncate(withoutSecrets.apply(cited.location()), 200), problem))
                        .stream())
                .findFirst();
    }

    /** Keeps the citations that hold, so that nothing unchecked is ever shown as evidence. */
    private List<Evidence> checked(List<Evidence> evidence) {
        return evidence.stream()
                .filter(cited -> quotes.findProblem(cited).isEmpty())
                .map(cited -> quotes.link(cited).withQuote(withoutSecrets.apply(cited.quote())))
                .distinct()
                .toList();
    }

    private Optional<Grounds> atHead(Grounds grounds) {
        List<Evidence> found = grounds.evidence().stream()
                .flatMap(cited -> quotes.follow(cited).stream())
                .toList();
        return found.size() == grounds.evidence().size() ? Optional.of(grounds.withEvidence(found)) : Optional.empty();
    }

    private static Decision escalate(Decision decline, BuiltInRule rule, String rationale) {
        return rule.escalate(rationale).withGrounds(decline.grounds().withOriginalRule(decline.originalRule()));
    }

    private static String argument(String rationale) {
        return rationale.isBlank()
                ? "It gave no reason."
                : TextFormat.truncate(TextFormat.asSentence(rationale), ARGUMENT_LENGTH);
    }
}

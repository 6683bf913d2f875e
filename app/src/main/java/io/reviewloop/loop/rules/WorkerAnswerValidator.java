package io.reviewloop.loop.rules;

import io.reviewloop.github.Snapshot;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.RubricRule;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Validates a worker's answer before it becomes a decision. A missing or invalid answer is escalated to a person. */
public final class WorkerAnswerValidator {
    private WorkerAnswerValidator() {}

    static Decision toDecision(Finding finding, List<JudgeAnswer> judgements, List<RubricRule> rubric) {
        List<Decision> answers = answersFor(finding, judgements);
        if (answers.size() != 1) {
            return Decision.unsure(
                    answers.isEmpty()
                            ? "The judge left this finding out."
                            : "The judge gave this finding more than one decision.");
        }
        Decision decision = answers.get(0);
        if (decision.citesRule(BuiltInRule.NO_MODEL)) {
            return BuiltInRule.NO_MODEL.escalate(decision.rationale());
        }
        if (finding.remark().source() == Finding.Source.SUMMARY && decision.action() == Action.DECLINE) {
            // The rubric has no rule for advice, so a declined opening text is escalated for a person to see.
            return BuiltInRule.ADVICE.escalate("%s advises a closer look: %s %s"
                    .formatted(
                            finding.remark().author(),
                            DoubtRules.quote(finding.remark().body()),
                            decision.rationale())
                    .strip());
        }
        if (rubric.stream()
                .noneMatch(rule -> rule.id().equals(decision.rule()) && rule.action() == decision.action())) {
            return Decision.unsure("The judge chose %s under \"%s\", which is not a rule for that in the rubric."
                    .formatted(decision.action(), TextFormat.truncate(decision.rule(), 60)));
        }
        return decision.action() == Action.DECLINE ? decline(finding, decision) : decision;
    }

    static List<Decision> answersFor(Finding finding, List<JudgeAnswer> judgements) {
        return judgements.stream()
                .filter(judgement -> judgement.findingId() == finding.id())
                .map(JudgeAnswer::decision)
                .distinct()
                .toList();
    }

    /** Returns the finding among {@code shown} that this one repeats, if the judge's single answer names one. */
    public static Optional<Finding> findRepeated(Finding finding, List<JudgeAnswer> judgements, List<Finding> shown) {
        List<JudgeAnswer> answers = judgements.stream()
                .filter(judgement -> judgement.findingId() == finding.id())
                .distinct()
                .toList();
        return shown.stream()
                .filter(earlier ->
                        answers.size() == 1 && Objects.equals(answers.get(0).repeatOf(), earlier.id()))
                .findFirst();
    }

    /** Loops no longer store a worker's failure as a decision, but a database can still hold some. */
    public static boolean isEscalatedForFailure(Finding finding) {
        Decision decision = finding.decision();
        return decision != null
                && finding.is(Action.ESCALATE)
                && !finding.isFailedCheck()
                && (decision.rationale().startsWith("The judge failed. ")
                        || decision.rationale().startsWith("The fixer failed. "));
    }

    /** Whether no person has decided the finding, resolved or reopened its thread, or written in it. */
    public static boolean isUntouched(Finding finding, Snapshot snapshot) {
        return !finding.isManuallyDecided()
                && finding.isOpen()
                && finding.threadState().claim() == null
                && !finding.isOpenAgain()
                && (!finding.remark().hasThread()
                        || snapshot.threadOf(finding)
                                .filter(thread ->
                                        !thread.resolved() && thread.byOthers().isEmpty())
                                .isPresent());
    }

    public static FindingFixResult resultFor(Finding finding, List<FindingFixResult> results) {
        List<FindingFixResult> answers = results.stream()
                .filter(result -> result.findingId() == finding.id())
                .distinct()
                .toList();
        return answers.size() == 1
                ? withoutUnrequestedRewording(finding, answers.get(0))
                : FindingFixResult.blocked(finding.id(), "The fixer gave no single result for this finding.");
    }

    /** The description belongs to the author, so it may be edited only to correct drift or after a manual decision. */
    private static FindingFixResult withoutUnrequestedRewording(Finding finding, FindingFixResult result) {
        boolean mayReword = finding.isManuallyDecided()
                || finding.effectiveDecision()
                        .filter(decision -> decision.rule().startsWith("fix.drift"))
                        .isPresent();
        return mayReword
                ? result
                : new FindingFixResult(
                        result.findingId(), result.status(), result.summary(), null, result.madeBy(), result.details());
    }

    /** The decision that replaces FIX when the fixer made no edit. */
    public static Decision withoutEdit(Finding finding, FindingFixResult result) {
        return switch (result.status()) {
            case COMPLETE, PARTIAL -> BuiltInRule.NO_DIFF.escalate("The fixer reported a fix but changed nothing.");
            case BLOCKED ->
                BuiltInRule.FIXER_BLOCKED.escalate(("The fix could not be made. " + result.summary()).strip());
            case DECLINED ->
                finding.effectiveDecision()
                        .filter(judged -> Boolean.TRUE.equals(judged.defect()))
                        .map(judged -> DeclineRules.afterFixerDeclined(judged, result.summary()))
                        .orElseGet(() -> decline(
                                finding,
                                new Decision(Action.DECLINE, BuiltInRule.FIXER_DECLINED.id(), result.summary())));
        };
    }

    static Decision decline(Finding finding, Decision decision) {
        if (decision.rationale().isBlank()) {
            return Decision.unsure("The worker declined this without giving a reason.");
        }
        return finding.threadState().latest() == null
                        && !finding.isManuallyDecided()
                        && !finding.priorState().reopened()
                ? decision
                : Decision.unsure("The worker would decline this, but a person's request is for a person to turn down. "
                        + decision.rationale());
    }
}

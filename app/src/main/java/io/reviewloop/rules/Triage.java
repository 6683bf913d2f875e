package io.reviewloop.rules;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.RubricRule;
import io.reviewloop.model.Snapshot;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Checks what a worker says before it becomes a decision. Whatever is missing or unsound goes to a person. */
public final class Triage {
    private Triage() {}

    public static Decision accept(Finding finding, List<Judgement> judgements, List<RubricRule> rubric) {
        List<Decision> said = judgements.stream()
                .filter(judgement -> judgement.findingId() == finding.id())
                .map(Judgement::decision)
                .distinct()
                .toList();
        if (said.size() != 1) {
            return Decision.unsure(
                    said.isEmpty()
                            ? "The judge left this finding out."
                            : "The judge gave this finding more than one decision.");
        }
        Decision decision = said.get(0);
        if (decision.isBy(Rail.NO_MODEL)) {
            return Rail.NO_MODEL.escalate(decision.rationale());
        }
        if (finding.remark().source() == Finding.Source.SUMMARY && decision.action() == Action.DECLINE) {
            // The rubric has no rule for advice, and any decline leaves the text in front of a person.
            return Rail.ADVICE.escalate("Copilot advises a closer look: %s %s"
                    .formatted(Doubts.quote(finding.remark().body()), decision.rationale())
                    .strip());
        }
        if (rubric.stream()
                .noneMatch(rule -> rule.id().equals(decision.rule()) && rule.action() == decision.action())) {
            return Decision.unsure("The judge chose %s under \"%s\", which is not a rule for that in the rubric."
                    .formatted(decision.action(), Prose.clip(decision.rule(), 60)));
        }
        return decision.action() == Action.DECLINE ? decline(finding, decision) : decision;
    }

    /** The finding that the judge says this one repeats, if it gave one answer and named one of those that it was shown. */
    public static Optional<Finding> repeated(Finding finding, List<Judgement> judgements, List<Finding> shown) {
        List<Judgement> said = judgements.stream()
                .filter(judgement -> judgement.findingId() == finding.id())
                .distinct()
                .toList();
        return shown.stream()
                .filter(earlier ->
                        said.size() == 1 && Objects.equals(said.get(0).repeatOf(), earlier.id()))
                .findFirst();
    }

    /** Loops no longer store a worker's failure as a decision, but a database can still hold some. */
    public static boolean isEscalatedForFailure(Finding finding) {
        Decision decision = finding.decision();
        return decision != null
                && finding.is(Action.ESCALATE)
                && finding.remark().source() != Finding.Source.CHECK
                && (decision.rationale().startsWith("The judge failed. ")
                        || decision.rationale().startsWith("The fixer failed. "));
    }

    /** Whether no person has decided the finding, resolved or reopened its thread, or written in it. */
    public static boolean isUntouched(Finding finding, Snapshot snapshot) {
        return !finding.past().ruled()
                && finding.standing().open()
                && finding.standing().claim() == null
                && !finding.isOpenAgain()
                && (!finding.remark().hasThread()
                        || snapshot.threadOf(finding)
                                .filter(thread ->
                                        !thread.resolved() && thread.byOthers().isEmpty())
                                .isPresent());
    }

    public static FixResult resultFor(Finding finding, List<FixResult> results) {
        List<FixResult> said = results.stream()
                .filter(result -> result.findingId() == finding.id())
                .distinct()
                .toList();
        return said.size() == 1
                ? withinItsBrief(finding, said.get(0))
                : FixResult.blocked(finding.id(), "The fixer gave no single result for this finding.");
    }

    /** The description is the author's word. Only drift, or a person's decision, is a reason to touch it. */
    private static FixResult withinItsBrief(Finding finding, FixResult result) {
        boolean mayReword = finding.past().ruled()
                || finding.verdict()
                        .filter(decision -> decision.rule().startsWith("fix.drift"))
                        .isPresent();
        return mayReword ? result : new FixResult(result.findingId(), result.status(), result.summary());
    }

    /** The decision that replaces FIX when the fixer made no edit. */
    public static Decision withoutEdit(Finding finding, FixResult result) {
        return switch (result.status()) {
            case COMPLETE, PARTIAL -> Rail.NO_DIFF.escalate("The fixer reported a fix but changed nothing.");
            case BLOCKED -> Rail.FIXER_BLOCKED.escalate(("The fix could not be made. " + result.summary()).strip());
            case DECLINED -> decline(finding, new Decision(Action.DECLINE, Rail.FIXER_DECLINED.id(), result.summary()));
        };
    }

    private static Decision decline(Finding finding, Decision decision) {
        if (decision.rationale().isBlank()) {
            return Decision.unsure("The worker declined this without giving a reason.");
        }
        return finding.standing().latest() == null
                        && !finding.past().ruled()
                        && !finding.past().reopened()
                ? decision
                : Decision.unsure("The worker would decline this, but a person's request is for a person to turn down. "
                        + decision.rationale());
    }
}

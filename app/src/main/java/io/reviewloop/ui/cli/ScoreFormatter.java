package io.reviewloop.ui.cli;

import io.reviewloop.loop.eval.EvaluationScore;
import io.reviewloop.loop.eval.EvaluationScore.Outcome;
import io.reviewloop.loop.eval.LabelledComment.Label;
import io.reviewloop.loop.eval.LabelledComment.Labeller;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.SecondOpinion;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Formats a judge's score as text or as JSON. */
final class ScoreFormatter {
    private static final String ROW_FORMAT = "%-18s %8s %8s %9s";

    private ScoreFormatter() {}

    static List<String> lines(EvaluationScore score) {
        int total = score.outcomes().size();
        long settled = score.count(Outcome::isSettled);
        String code = score.withCode() ? "with" : score.count(Outcome::withCode) == 0 ? "without" : "some without";
        List<String> lines = new ArrayList<>();
        lines.add(
                "The %s worker on %s, %s the code".formatted(score.worker(), TextFormat.count(total, "comment"), code));
        lines.add("");
        lines.add(ROW_FORMAT.formatted("Decided:", Label.FIX, Label.DECLINE, Label.ESCALATE));
        for (Label label : Label.values()) {
            lines.add(ROW_FORMAT.formatted(
                    "Labelled " + label,
                    score.count(label, Label.FIX),
                    score.count(label, Label.DECLINE),
                    score.count(label, Label.ESCALATE)));
        }
        lines.add("");
        lines.add("Agrees with the label:     " + formatRatio(score.count(Outcome::agrees), total));
        lines.add("Decided without a person:  " + formatRatio(settled, total));
        lines.add("Decided as labelled:       "
                + formatRatio(score.count(outcome -> outcome.isSettled() && outcome.agrees()), settled));
        lines.add("Escalated:                 " + formatRatio(total - settled, total));
        lines.add(String.format(
                Locale.ROOT,
                "Model runs:                %d (%.2f for each comment)",
                score.modelRuns(),
                score.modelRunsPerComment()));
        lines.add("Defects declined:          "
                + formatRatio(score.count(Outcome::isDeclinedDefect), score.count(Outcome::isDefect)));
        lines.addAll(mistakes(score, Outcome::isDeclinedDefect));
        lines.add("False claims fixed:        "
                + formatRatio(score.count(Outcome::isFixedFalseClaim), score.count(Outcome::isFalseClaim)));
        lines.addAll(mistakes(score, Outcome::isFixedFalseClaim));
        caveats(score).forEach(caveat -> lines.addAll(List.of("", caveat)));
        return lines;
    }

    private static List<String> mistakes(EvaluationScore score, Predicate<Outcome> isMistake) {
        return score.outcomes().stream()
                .filter(isMistake)
                .map(outcome -> "  %s, %s: %s"
                        .formatted(
                                outcome.comment().id(),
                                outcome.decision().rule(),
                                TerminalPrinter.excerpt(outcome.decision().rationale(), 200)))
                .toList();
    }

    private static String formatRatio(long part, long whole) {
        return whole == 0
                ? "0 of 0"
                : String.format(Locale.ROOT, "%d of %d (%.1f%%)", part, whole, 100.0 * part / whole);
    }

    /** Returns notes that keep a reader from misinterpreting the figures. */
    private static List<String> caveats(EvaluationScore score) {
        List<String> caveats = new ArrayList<>();
        score.outcomes().stream()
                .filter(Outcome::failed)
                .findFirst()
                .ifPresent(first -> caveats.add("Counted as escalated, because the judge gave no answer: %s. %s"
                        .formatted(
                                TextFormat.count(score.count(Outcome::failed), "comment"),
                                first.decision().rationale())));
        long unchecked = score.count(outcome -> !outcome.withCode() && outcome.hasSuggestionLeftForAModel());
        if (unchecked > 0) {
            caveats.add(
                    "Counted as escalated, because the code is missing: %s. The rules worker applies one only after comparing it with the lines that it replaces. --checkout gives it those."
                            .formatted(TextFormat.count(unchecked, "suggestion")));
        }
        long uncited = score.count(outcome -> !outcome.withCode()
                && outcome.decision().action() == Action.DECLINE
                && outcome.decision().claimsDefect());
        if (uncited > 0) {
            caveats.add("Declined without evidence, because the code is missing: %s. --checkout lets the judge cite it."
                    .formatted(TextFormat.count(uncited, "claimed defect")));
        }
        long unknown = score.count(outcome -> outcome.comment().defect() == null);
        if (unknown > 0) {
            caveats.add("Not counted among defects, as `defect` is not given: %s."
                    .formatted(TextFormat.count(unknown, "comment")));
        }
        long judged = score.count(outcome -> outcome.comment().labelledBy() == Labeller.JUDGE);
        if (judged > 0) {
            caveats.add(
                    "Decided earlier by a judge, and not by a person: %s. These may be wrong, and --people-only leaves them out."
                            .formatted(TextFormat.count(judged, "label")));
        }
        long byAgents = score.count(outcome -> outcome.comment().labelledBy() == Labeller.AGENT);
        if (byAgents > 0) {
            caveats.add("Decided by an agent, and not by a person: %s. --people-only leaves them out."
                    .formatted(TextFormat.count(byAgents, "label")));
        }
        return caveats;
    }

    static JsonNode json(EvaluationScore score) {
        ObjectNode json = JsonTrees.object()
                .put("worker", score.worker())
                .put("withCode", score.withCode())
                .put("comments", score.outcomes().size())
                .put("agreed", score.count(Outcome::agrees))
                .put("settled", score.count(Outcome::isSettled))
                .put("defects", score.count(Outcome::isDefect))
                .put("defectsDeclined", score.count(Outcome::isDeclinedDefect))
                .put("falseClaims", score.count(Outcome::isFalseClaim))
                .put("falseClaimsFixed", score.count(Outcome::isFixedFalseClaim))
                .put("escalated", score.count(outcome -> !outcome.isSettled()))
                .put("failed", score.count(Outcome::failed))
                .put("modelRuns", score.modelRuns())
                .put("modelRunsPerComment", score.modelRunsPerComment());
        ObjectNode matrix = json.putObject("matrix");
        for (Label labelled : Label.values()) {
            ObjectNode row = matrix.putObject(labelled.toString());
            Stream.of(Label.values()).forEach(decided -> row.put(decided.toString(), score.count(labelled, decided)));
        }
        caveats(score).forEach(json.putArray("caveats")::add);
        ArrayNode decisions = json.putArray("decisions");
        for (Outcome outcome : score.outcomes()) {
            Decision decision = outcome.decision();
            SecondOpinion opinion = decision.grounds().secondOpinion();
            ArrayNode evidence = decisions
                    .addObject()
                    .put("id", outcome.comment().id())
                    .put("label", outcome.comment().label().toString())
                    .put("defect", outcome.comment().defect())
                    .put("decided", outcome.decided().toString())
                    .put("rule", decision.rule())
                    .put("rationale", decision.rationale())
                    .put("claimsDefect", decision.defect())
                    .put(
                            "secondOpinion",
                            opinion == null ? null : opinion.verdict().name())
                    .putArray("evidence");
            decision.evidence().forEach(cited -> evidence.add(cited.location()));
        }
        return json;
    }
}

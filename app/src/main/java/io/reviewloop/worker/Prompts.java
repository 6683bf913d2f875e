package io.reviewloop.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.text.Templates;
import io.reviewloop.worker.Worker.Assignment;
import io.reviewloop.worker.Worker.Brief;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Fills the prompts of templates/prompts. */
public final class Prompts {
    private static final int DATA_LENGTH = 20_000;
    private static final int HUNK_LENGTH = 2_000;
    private static final int MOST_EARLIER = 30;
    private static final int EARLIER_LENGTH = 300;
    private static final int CANDIDATE_LENGTH = 2_000;
    private static final int MOST_LEFT_OUT = 20;

    private Prompts() {}

    static String triage(Brief brief, List<Assignment> assignments) {
        String prompt = Templates.render(
                "prompts/triage.md",
                Map.of(
                        "context",
                        context(brief, assignments),
                        "withCode",
                        brief.withCode(),
                        "anyCandidates",
                        assignments.stream()
                                .anyMatch(assignment -> !assignment.candidates().isEmpty()),
                        "rubric",
                        brief.rubric().stream()
                                .map(rule -> Map.of(
                                        "id", rule.id(), "action", rule.action().name(), "when", rule.when()))
                                .toList(),
                        "findings",
                        assignments.stream().map(Prompts::finding).toList()));
        return withRetryReason(brief, prompt);
    }

    public static String fix(Brief brief, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return withRetryReason(brief, Templates.render("prompts/fix.md", fixValues(brief, assignments, failed)));
    }

    /** What any prompt for a fix is filled with. */
    public static Map<String, Object> fixValues(
            Brief brief, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return Map.of(
                "context",
                context(brief, assignments),
                "protectedPaths",
                String.join(", ", brief.repository().protectedPaths()),
                "verify",
                brief.repository().verify(),
                "findings",
                assignments.stream().map(Prompts::finding).toList(),
                "failure",
                failed == null ? "" : data(failed.log()),
                "failedDiff",
                failed == null ? "" : data(failed.patch().text()));
    }

    static String recap(Brief brief, List<Worker.PastRound> rounds, List<Recap.Signal> signals) {
        String prompt = Templates.render(
                "prompts/recap.md",
                Map.of(
                        "context", context(brief, List.of()),
                        "signals",
                                signals.stream()
                                        .map(signal -> Map.of(
                                                "name",
                                                signal.name(),
                                                "fired",
                                                signal.fired(),
                                                "rounds",
                                                signal.fired()
                                                        ? signal.rounds().stream()
                                                                .map(String::valueOf)
                                                                .collect(joining(", "))
                                                        : "",
                                                "evidence",
                                                data(signal.evidence())))
                                        .toList(),
                        "rounds", rounds.stream().map(Prompts::round).toList()));
        return withRetryReason(brief, prompt);
    }

    static String withFileTools(String prompt) {
        return Templates.render("prompts/file-tools.md", Map.of("prompt", prompt));
    }

    private static String withRetryReason(Brief brief, String prompt) {
        String reason = brief.retryReason();
        return reason == null
                ? prompt
                : Templates.render("prompts/retry.md", Map.of("prompt", prompt, "fault", data(reason)));
    }

    static String smoke(boolean edit) {
        return Templates.render("prompts/smoke.md", Map.of("edit", edit));
    }

    private static String context(Brief brief, List<Assignment> assignments) {
        List<String> paths = assignments.stream()
                .map(assignment -> assignment.finding().remark().path())
                .toList();
        Instructions.Selection instructions = brief.instructions().covering(paths);
        List<Map<String, String>> earlier = earlier(brief, assignments, paths);
        return Templates.render(
                "prompts/context.md",
                Map.of(
                        "title", data(brief.pullRequest().title()),
                        "description", data(brief.pullRequest().body()),
                        "anyInstructions", !instructions.documents().isEmpty(),
                        "instructions",
                                instructions.documents().stream()
                                        .map(document -> Map.of("path", document.path(), "text", document.text()))
                                        .toList(),
                        "leftOut",
                                instructions.leftOut().stream()
                                        .limit(MOST_LEFT_OUT)
                                        .collect(joining(", ")),
                        "anyEarlier", !earlier.isEmpty(),
                        "earlier", earlier));
    }

    /** Where there are too many, those about the same files stay, and then the latest. A recap has its own list. */
    private static List<Map<String, String>> earlier(Brief brief, List<Assignment> assignments, List<String> paths) {
        Set<Long> asked = assignments.stream()
                .map(assignment -> assignment.finding().id())
                .collect(Collectors.toSet());
        return brief.history().stream()
                .filter(finding -> !asked.isEmpty() && !asked.contains(finding.id()))
                .filter(finding -> finding.verdict().isPresent() && !finding.isBy(Rail.NO_MODEL) && !finding.isRepeat())
                .filter(finding -> finding.isFixed() || !finding.isAboutWholeReview())
                .sorted(Comparator.comparing((Finding finding) ->
                                paths.contains(finding.remark().path()))
                        .thenComparingLong(Finding::id)
                        .reversed())
                .limit(MOST_EARLIER)
                .sorted(Comparator.comparingLong(Finding::id))
                .map(Prompts::earlier)
                .toList();
    }

    private static Map<String, String> earlier(Finding finding) {
        Decision decision = finding.decisionToReport();
        Finding.Fix fix = finding.fix();
        boolean pushed = finding.isFixed();
        String outcome = switch (decision.action()) {
            case FIX -> pushed ? "fixed" : "to be fixed";
            case DECLINE -> "declined";
            case ESCALATE -> "left to a person";
        };
        String decider = decision.madeByAgent() ? "an agent" : "a person";
        return Map.of(
                "round", String.valueOf(finding.remark().round()),
                "location", location(finding.remark().path(), finding.remark().line()),
                "body", briefly(finding.remark().body()),
                "outcome", decision.isBy(Rail.PERSON) ? "%s, as %s decided".formatted(outcome, decider) : outcome,
                "why", briefly(pushed ? requireNonNull(fix).summary() : decision.rationale()));
    }

    private static String briefly(String text) {
        return data(Prose.clip(Prose.oneLine(text), EARLIER_LENGTH));
    }

    private static Map<String, Object> finding(Assignment assignment) {
        Finding finding = assignment.finding();
        return Map.of(
                "id", finding.id(),
                "location", location(finding.remark().path(), assignment.line()),
                "body", data(assignment.discussion()),
                "author", data(finding.remark().author()),
                "code", data(Prose.tail(finding.remark().code(), HUNK_LENGTH)),
                "instruction", assignment.instruction(),
                "history", data(finding.past().note()),
                "summary", assignment.isSummary(),
                "candidates",
                        assignment.candidates().stream().map(Prompts::candidate).toList(),
                "rationale", data(finding.verdict().map(Decision::rationale).orElse("")));
    }

    private static Map<String, Object> candidate(Finding finding) {
        return Map.of(
                "id", finding.id(),
                "round", finding.remark().round(),
                "location", location(finding.remark().path(), finding.remark().line()),
                "body", data(candidateText(finding)));
    }

    /** Longer than other mentions of earlier findings, because the difference between two may be one word. */
    static String candidateText(Finding finding) {
        return Prose.clip(Prose.oneLine(finding.remark().body()), CANDIDATE_LENGTH);
    }

    private static Map<String, Object> round(Worker.PastRound round) {
        return Map.of(
                "round",
                round.round(),
                "commit",
                Objects.toString(round.commit(), ""),
                "files",
                data(String.join(", ", round.files())),
                "findings",
                round.findings().stream().map(Prompts::pastFinding).toList());
    }

    private static Map<String, String> pastFinding(Finding finding) {
        return Map.of(
                "action",
                        finding.verdict()
                                .map(decision -> decision.action().name())
                                .orElse("UNANSWERED"),
                "location", location(finding.remark().path(), finding.remark().line()),
                "body", data(Worker.PastRound.briefly(finding)));
    }

    private static String location(String path, @Nullable Integer line) {
        if (path.isEmpty()) {
            return "The pull request as a whole";
        }
        return data(line == null ? path : path + ", line " + line);
    }

    /** Outside text cannot close the block that marks it as data. */
    private static String data(String text) {
        return Prose.clip(text, DATA_LENGTH).replaceAll("(?i)<(?=\\s*+(/\\s*+data\\b|data\\s*+>))", "&lt;");
    }
}

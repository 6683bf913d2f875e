package io.reviewloop.worker;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Precedent;
import io.reviewloop.review.Severity;
import io.reviewloop.worker.Worker.Assignment;
import io.reviewloop.worker.Worker.TaskContext;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Renders the prompt templates in templates/prompts. */
public final class PromptRenderer {
    private static final Pattern DATA_TAG_START = Pattern.compile("(?i)<(?=\\s*+(/\\s*+data\\b|data\\s*+>))");
    private static final int MAX_DATA_LENGTH = 20_000;
    private static final int MAX_HUNK_LENGTH = 2_000;
    private static final int MAX_EARLIER_FINDINGS = 30;
    private static final int MAX_EARLIER_LENGTH = 300;
    private static final int MAX_CANDIDATE_LENGTH = 2_000;
    private static final int MAX_OMITTED_FILES = 20;

    private PromptRenderer() {}

    public static String triage(TaskContext taskContext, List<Assignment> assignments) {
        String prompt = TemplateRenderer.render(
                "prompts/triage.md",
                Map.of(
                        "context",
                        context(taskContext, assignments),
                        "withCode",
                        taskContext.withCode(),
                        "diff",
                        diff(taskContext),
                        "anyCandidates",
                        assignments.stream()
                                .anyMatch(assignment -> !assignment.candidates().isEmpty()),
                        "anyPrecedents",
                        assignments.stream()
                                .anyMatch(assignment -> !assignment.precedents().isEmpty()),
                        "rubric",
                        taskContext.rubric().stream()
                                .map(rule -> Map.of(
                                        "id", rule.id(), "action", rule.action().name(), "when", rule.when()))
                                .toList(),
                        "findings",
                        assignments.stream().map(PromptRenderer::finding).toList()));
        return withRetryReason(taskContext, prompt);
    }

    /** Leaves out the earlier decisions, which would lead the second run to agree with the judge. */
    public static String secondOpinion(TaskContext taskContext, List<Assignment> assignments) {
        String prompt = TemplateRenderer.render(
                "prompts/second-opinion.md",
                Map.of(
                        "context", context(taskContext, assignments, false),
                        "withCode", taskContext.withCode(),
                        "diff", diff(taskContext),
                        "findings",
                                assignments.stream()
                                        .map(PromptRenderer::declinedFinding)
                                        .toList()));
        return withRetryReason(taskContext, prompt);
    }

    private static Map<String, Object> declinedFinding(Assignment assignment) {
        Decision decline = assignment.finding().declineAwaitingSecondOpinion().orElseThrow();
        Map<String, Object> values = new HashMap<>(finding(assignment));
        values.put("rule", decline.rule());
        values.put("rationale", escapeData(decline.rationale()));
        values.put(
                "evidence",
                decline.evidence().stream()
                        .map(cited -> Map.of("lines", escapeData(cited.location()), "quote", escapeData(cited.quote())))
                        .toList());
        return values;
    }

    /** The diff has been shortened already, to a limit of its own. */
    private static String diff(TaskContext taskContext) {
        return taskContext.diff().isEmpty()
                ? ""
                : TemplateRenderer.render("prompts/diff.md", Map.of("diff", escapeDataTags(taskContext.diff())));
    }

    public static String fix(
            TaskContext taskContext, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return withRetryReason(
                taskContext, TemplateRenderer.render("prompts/fix.md", fixValues(taskContext, assignments, failed)));
    }

    /** Returns the template values that all fix prompts share. */
    public static Map<String, Object> fixValues(
            TaskContext taskContext, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return Map.of(
                "context",
                context(taskContext, assignments),
                "protectedPaths",
                String.join(", ", taskContext.repository().protectedPaths()),
                "verify",
                taskContext.repository().verify(),
                "findings",
                assignments.stream().map(PromptRenderer::finding).toList(),
                "steps",
                TemplateRenderer.render(
                        "prompts/fix-steps.md", Map.of("changedLines", escapeDataTags(taskContext.diff()))),
                "members",
                TemplateRenderer.render("prompts/fix-members.md", Map.of()),
                "testDidNotFail",
                failed == null || failed.testDidNotFail().isEmpty()
                        ? ""
                        : TemplateRenderer.render(
                                "prompts/fix-test-passed.md",
                                Map.of(
                                        "findings",
                                        failed.testDidNotFail().stream()
                                                .map(String::valueOf)
                                                .collect(joining(", ")),
                                        "diff",
                                        escapeData(failed.patch().text()))),
                "failure",
                failed == null || !failed.testDidNotFail().isEmpty() ? "" : escapeData(failed.log()),
                "failedDiff",
                failed == null ? "" : escapeData(failed.patch().text()));
    }

    public static String recap(TaskContext taskContext, List<Worker.PastRound> rounds, List<Recap.Signal> signals) {
        String prompt = TemplateRenderer.render(
                "prompts/recap.md",
                Map.of(
                        "context", context(taskContext, List.of()),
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
                                                escapeData(signal.evidence())))
                                        .toList(),
                        "rounds", rounds.stream().map(PromptRenderer::round).toList()));
        return withRetryReason(taskContext, prompt);
    }

    public static String withFileTools(String prompt, boolean hasVerifyTool) {
        return TemplateRenderer.render("prompts/file-tools.md", Map.of("prompt", prompt, "verify", hasVerifyTool));
    }

    /** Tells an agent that runs as the {@code command} worker how to reach the verify tool. */
    public static String withVerifyUrl(String prompt) {
        return TemplateRenderer.render("prompts/verify-url.md", Map.of("prompt", prompt, "runs", VerifyTool.MAX_RUNS));
    }

    private static String withRetryReason(TaskContext taskContext, String prompt) {
        String reason = taskContext.retryReason();
        return reason == null
                ? prompt
                : TemplateRenderer.render("prompts/retry.md", Map.of("prompt", prompt, "fault", escapeData(reason)));
    }

    public static String smokeTest(boolean edit) {
        return TemplateRenderer.render("prompts/smoke.md", Map.of("edit", edit));
    }

    private static String context(TaskContext taskContext, List<Assignment> assignments) {
        return context(taskContext, assignments, true);
    }

    private static String context(TaskContext taskContext, List<Assignment> assignments, boolean withEarlier) {
        List<String> paths = assignments.stream()
                .map(assignment -> assignment.finding().remark().path())
                .toList();
        RepositoryInstructions.Selection instructions =
                taskContext.instructions().selectFor(paths);
        List<Map<String, String>> earlier = withEarlier ? earlier(taskContext, assignments, paths) : List.of();
        return TemplateRenderer.render(
                "prompts/context.md",
                Map.of(
                        "title", escapeData(taskContext.pullRequest().title()),
                        "description", escapeData(taskContext.pullRequest().body()),
                        "anyInstructions", !instructions.documents().isEmpty(),
                        "instructions",
                                instructions.documents().stream()
                                        .map(document -> Map.of("path", document.path(), "text", document.text()))
                                        .toList(),
                        "leftOut",
                                instructions.omitted().stream()
                                        .limit(MAX_OMITTED_FILES)
                                        .collect(joining(", ")),
                        "anyEarlier", !earlier.isEmpty(),
                        "earlier", earlier));
    }

    /**
     * Selects the earlier findings to mention. If there are too many, prefers those about the same files, and then the
     * latest. A recap has its own list.
     */
    private static List<Map<String, String>> earlier(
            TaskContext taskContext, List<Assignment> assignments, List<String> paths) {
        Set<Long> asked = assignments.stream()
                .map(assignment -> assignment.finding().id())
                .collect(Collectors.toSet());
        return taskContext.history().stream()
                .filter(finding -> !asked.isEmpty()
                        && finding.effectiveDecision().isPresent()
                        && !finding.isDecidedByRule(BuiltInRule.NO_MODEL)
                        && !finding.isRepeat())
                .filter(finding -> finding.isFixed() || !finding.isAboutWholeReview())
                .sorted(Comparator.comparing((Finding finding) ->
                                paths.contains(finding.remark().path()))
                        .thenComparingLong(Finding::id)
                        .reversed())
                .filter(finding -> !asked.contains(finding.id()))
                .limit(MAX_EARLIER_FINDINGS)
                .sorted(Comparator.comparingLong(Finding::id))
                .map(PromptRenderer::earlier)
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
                "body", abbreviate(finding.remark().body()),
                "outcome",
                        decision.citesRule(BuiltInRule.PERSON)
                                ? "%s, as %s decided".formatted(outcome, decider)
                                : outcome,
                "why", abbreviate(pushed ? requireNonNull(fix).summary() : decision.rationale()));
    }

    private static String abbreviate(String text) {
        return escapeData(TextFormat.truncate(TextFormat.oneLine(text), MAX_EARLIER_LENGTH));
    }

    private static Map<String, Object> finding(Assignment assignment) {
        Finding finding = assignment.finding();
        Severity severity = finding.remark().severity();
        Map<String, Object> values = new HashMap<>(Map.of(
                "id", finding.id(),
                "location", location(finding.remark().path(), assignment.line()),
                "body", escapeData(assignment.discussion()),
                "author", escapeData(finding.remark().author()),
                "code", escapeData(TextFormat.truncateStart(finding.remark().code(), MAX_HUNK_LENGTH)),
                "instruction", assignment.instruction(),
                "history", escapeData(finding.priorState().note()),
                "summary", assignment.isSummary(),
                "candidates",
                        assignment.candidates().stream()
                                .map(PromptRenderer::candidate)
                                .toList(),
                "rationale",
                        escapeData(finding.effectiveDecision()
                                .map(Decision::rationale)
                                .orElse(""))));
        values.put(
                "precedents",
                assignment.precedents().stream().map(PromptRenderer::precedent).toList());
        values.put("severity", severity == null ? "" : severity.label());
        return values;
    }

    private static Map<String, Object> precedent(Precedent precedent) {
        var item = WorkerTaskInput.PrecedentItem.of(precedent);
        return Map.of(
                "id", item.id(),
                "description", item.kind().description(),
                "location", location(item.path(), null),
                "body", escapeData(item.body()),
                "reason", escapeData(item.reason()));
    }

    private static Map<String, Object> candidate(Finding finding) {
        return Map.of(
                "id", finding.id(),
                "round", finding.remark().round(),
                "location", location(finding.remark().path(), finding.remark().line()),
                "body", escapeData(candidateText(finding)));
    }

    /** Keeps more text than other mentions of earlier findings, because two findings may differ by one word. */
    static String candidateText(Finding finding) {
        return TextFormat.truncate(TextFormat.oneLine(finding.remark().body()), MAX_CANDIDATE_LENGTH);
    }

    private static Map<String, Object> round(Worker.PastRound round) {
        return Map.of(
                "round",
                round.round(),
                "commit",
                Objects.toString(round.commit(), ""),
                "files",
                escapeData(String.join(", ", round.files())),
                "findings",
                round.findings().stream().map(PromptRenderer::pastFinding).toList());
    }

    private static Map<String, String> pastFinding(Finding finding) {
        return Map.of(
                "action",
                        finding.effectiveDecision()
                                .map(decision -> decision.action().name())
                                .orElse("UNANSWERED"),
                "location", location(finding.remark().path(), finding.remark().line()),
                "body", escapeData(Worker.PastRound.abbreviate(finding)));
    }

    private static String location(String path, @Nullable Integer line) {
        if (path.isEmpty()) {
            return "The pull request as a whole";
        }
        return escapeData(line == null ? path : path + ", line " + line);
    }

    /** Truncates and escapes untrusted text, so that it cannot close the block that marks it as data. */
    private static String escapeData(String text) {
        return escapeDataTags(TextFormat.truncate(text, MAX_DATA_LENGTH));
    }

    private static String escapeDataTags(String text) {
        return DATA_TAG_START.matcher(text).replaceAll("&lt;");
    }
}

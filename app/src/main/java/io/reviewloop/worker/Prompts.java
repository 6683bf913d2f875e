package io.reviewloop.worker;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Decision;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.text.Templates;
import io.reviewloop.worker.Worker.Assignment;
import io.reviewloop.worker.Worker.Brief;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Fills the prompts of templates/prompts. */
public final class Prompts {
    private static final int DATA_LENGTH = 20_000;

    private Prompts() {}

    static String triage(Brief brief, List<Assignment> assignments) {
        return Templates.render(
                "prompts/triage.md",
                Map.of(
                        "context", context(brief),
                        "rubric",
                                brief.rubric().stream()
                                        .map(rule -> Map.of(
                                                "id",
                                                rule.id(),
                                                "action",
                                                rule.action().name(),
                                                "when",
                                                rule.when()))
                                        .toList(),
                        "findings", assignments.stream().map(Prompts::finding).toList()));
    }

    static String fix(Brief brief, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return Templates.render("prompts/fix.md", fixValues(brief, assignments, failed));
    }

    /** What any prompt for a fix is filled with. */
    public static Map<String, Object> fixValues(
            Brief brief, List<Assignment> assignments, Worker.@Nullable FailedAttempt failed) {
        return Map.of(
                "context",
                context(brief),
                "findings",
                assignments.stream().map(Prompts::finding).toList(),
                "failure",
                failed == null ? "" : data(failed.log()),
                "failedDiff",
                failed == null ? "" : data(failed.patch().text()));
    }

    static String recap(Brief brief, List<Task.RoundItem> rounds, List<Recap.Signal> signals) {
        return Templates.render(
                "prompts/recap.md",
                Map.of(
                        "context", context(brief),
                        "signals",
                                signals.stream()
                                        .map(signal -> Map.of(
                                                "name",
                                                signal.name(),
                                                "fired",
                                                signal.fired(),
                                                "evidence",
                                                data(signal.evidence())))
                                        .toList(),
                        "rounds", rounds.stream().map(Prompts::round).toList()));
    }

    private static String context(Brief brief) {
        return Templates.render(
                "prompts/context.md",
                Map.of(
                        "title",
                        data(brief.pullRequest().title()),
                        "description",
                        data(brief.pullRequest().body()),
                        "instructions",
                        brief.instructions()));
    }

    private static Map<String, Object> finding(Assignment assignment) {
        Task.Item item = Task.Item.of(assignment);
        return Map.of(
                "id",
                item.id(),
                "location",
                location(item.path(), item.line()),
                "body",
                data(item.body()),
                "instruction",
                item.instruction(),
                "rationale",
                data(assignment.finding().verdict().map(Decision::rationale).orElse("")));
    }

    private static Map<String, Object> round(Task.RoundItem round) {
        return Map.of(
                "round",
                round.round(),
                "commit",
                requireNonNullElse(round.commit(), ""),
                "files",
                data(String.join(", ", round.files())),
                "findings",
                round.findings().stream()
                        .map(item -> Map.of(
                                "action",
                                Objects.toString(item.action(), "OPEN"),
                                "location",
                                location(item.path(), item.line()),
                                "body",
                                data(item.body())))
                        .toList());
    }

    private static String location(String path, @Nullable Integer line) {
        return data(line == null ? path : path + ", line " + line);
    }

    /** Outside text cannot close the block that marks it as data. */
    private static String data(String text) {
        return Prose.clip(text, DATA_LENGTH).replaceAll("(?i)<(?=\\s*/?\\s*data\\s*>)", "&lt;");
    }
}

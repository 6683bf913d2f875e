package io.reviewloop.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * A fake worker that needs no model. Findings are identified by text that they contain. By default it fixes a finding
 * by adding " (fixed)" to its line, agrees with every decline, and lets every recap continue.
 */
public final class ScriptedWorker {
    /** One run of the worker: what it read, and the worktree that it ran in. */
    public record Task(JsonNode input, Path worktree) {
        public String kind() {
            return input.path("task").asString();
        }

        public void write(String path, String content) throws IOException {
            Files.createDirectories(worktree.resolve(path).getParent());
            Files.writeString(worktree.resolve(path), content);
        }

        public void replace(String path, String old, String replacement) throws IOException {
            write(path, Files.readString(worktree.resolve(path)).replace(old, replacement));
        }
    }

    public interface Edit {
        void make(Task task) throws IOException;
    }

    /** Lines that an answer cites, in the form of the worker protocol. */
    public record Citation(String path, int startLine, int line, String quote) {
        public static Citation of(String path, int line, String quote) {
            return new Citation(path, line, line, quote);
        }
    }

    private record Verdict(String rule, String rationale, Map<String, Object> grounds) {}

    private record Fix(String status, Map<String, Object> report, Edit edit) {}

    private final Map<String, Verdict> verdicts = new ConcurrentHashMap<>();
    private final Map<String, Map<String, Object>> opinions = new ConcurrentHashMap<>();
    private final Map<String, String> merged = new ConcurrentHashMap<>();
    private final Map<String, Fix> fixes = new ConcurrentHashMap<>();
    private final Map<String, String> rawAnswers = new ConcurrentHashMap<>();
    private final List<Task> tasks = new CopyOnWriteArrayList<>();
    private volatile Map<String, Object> usage = Map.of();
    private volatile Predicate<Task> unavailable = task -> false;
    private volatile Function<Task, Object> recap = task ->
            Map.of("verdict", "CONTINUE", "revertRounds", List.of(), "rationale", "The rounds still fix real defects.");

    ScriptedWorker() {}

    /**
     * Scripts the decision for findings that contain this text. The first part of the rubric rule's id is the action.
     */
    public void judges(String findingText, String rule, String rationale) {
        verdicts.put(findingText, new Verdict(rule, rationale, Map.of()));
    }

    /** Like {@link #judges}, and also says that the finding claims a defect. */
    public void judgesDefect(String findingText, String rule, String rationale, Citation... evidence) {
        verdicts.put(findingText, new Verdict(rule, rationale, Map.of("defect", true, "evidence", List.of(evidence))));
    }

    /** Like {@link #judges}, and also says whether the finding claims a defect, and which precedent decides it. */
    public void judgesByPrecedent(String findingText, String rule, String rationale, boolean defect, long precedent) {
        verdicts.put(findingText, new Verdict(rule, rationale, Map.of("defect", defect, "precedent", precedent)));
    }

    /** The judge says that the finding makes the same point as the other, if it is shown that one beside it. */
    public void merges(String findingText, String otherText) {
        merged.put(findingText, otherText);
        merged.put(otherText, findingText);
    }

    public void givesSecondOpinion(String findingText, String verdict, String rationale, Citation... evidence) {
        opinions.put(findingText, Map.of("verdict", verdict, "rationale", rationale, "evidence", List.of(evidence)));
    }

    public void fixes(String findingText, String summary, Edit edit) {
        reports(findingText, "COMPLETE", summary, edit);
    }

    public void reports(String findingText, String status, String summary, Edit edit) {
        fixes.put(findingText, new Fix(status, Map.of("summary", summary), edit));
    }

    /** Scripts a complete fix whose result has more members, such as {@code test} and {@code alsoFixed}. */
    public void fixes(String findingText, Map<String, Object> report, Edit edit) {
        fixes.put(findingText, new Fix("COMPLETE", report, edit));
    }

    /** Scripts a fix that corrects the pull request's description. */
    public void rewords(String findingText, String passage, String replacement, Edit edit) {
        fixes.put(
                findingText,
                new Fix(
                        "COMPLETE",
                        Map.of(
                                "summary",
                                "Brought it up to date.",
                                "description",
                                Map.of("old", passage, "new", replacement)),
                        edit));
    }

    public void recaps(String verdict, String rationale, Integer... revertRounds) {
        recaps(task -> Map.of("verdict", verdict, "revertRounds", List.of(revertRounds), "rationale", rationale));
    }

    /** Answers each recap with the JSON of what {@code judge} returns for the task. */
    public void recaps(Function<Task, Object> judge) {
        recap = judge;
    }

    /** Prints exactly this output for every task of that kind. */
    public void prints(String kind, String output) {
        rawAnswers.put(kind, output);
    }

    /** Adds this object as {@code usage} to every answer that is not scripted with {@link #prints}. */
    public void reportsUsage(Map<String, Object> reported) {
        usage = reported;
    }

    /** Undoes {@link #prints}. */
    public void answersAgain(String kind) {
        rawAnswers.remove(kind);
    }

    /** The program exits with an error and no answer for each task that matches, until this is called again. */
    public void isUnavailableFor(Predicate<Task> which) {
        unavailable = which;
    }

    public List<Task> tasks(String kind) {
        return tasks.stream().filter(task -> task.kind().equals(kind)).toList();
    }

    String answer(Task task) throws IOException {
        tasks.add(task);
        if (unavailable.test(task)) {
            throw new IOException("The scripted worker is unavailable");
        }
        String raw = rawAnswers.get(task.kind());
        if (raw != null) {
            return raw;
        }
        List<Map<String, Object>> items = new ArrayList<>();
        for (JsonNode finding : task.input().path("findings")) {
            items.add(
                    switch (task.kind()) {
                        case "triage" -> judge(finding);
                        case "second-opinion" -> secondOpinion(finding);
                        default -> fix(finding, task);
                    });
        }
        ObjectNode answer = HttpExchanges.JSON.valueToTree(
                switch (task.kind()) {
                    case "triage" -> Map.of("decisions", items);
                    case "second-opinion" -> Map.of("opinions", items);
                    case "fix" -> Map.of("results", items);
                    default -> recap.apply(task);
                });
        return HttpExchanges.JSON.writeValueAsString(usage.isEmpty() ? answer : answer.putPOJO("usage", usage));
    }

    private Map<String, Object> judge(JsonNode finding) {
        Verdict verdict =
                findScript(verdicts, finding).orElse(new Verdict("fix.defect", "The comment is right.", Map.of()));
        String action = verdict.rule().substring(0, verdict.rule().indexOf('.')).toUpperCase(Locale.ROOT);
        Map<String, Object> decision = new HashMap<>(verdict.grounds());
        decision.putAll(Map.of(
                "id", finding.path("id"), "action", action, "rule", verdict.rule(), "rationale", verdict.rationale()));
        findScript(merged, finding)
                .flatMap(text -> finding.path("earlier")
                        .valueStream()
                        .filter(other -> other.path("body").asString().contains(text))
                        .findFirst())
                .ifPresent(other -> decision.put("repeatOf", other.path("id")));
        return decision;
    }

    private Map<String, Object> secondOpinion(JsonNode finding) {
        Map<String, Object> opinion = new HashMap<>(findScript(opinions, finding)
                .orElse(Map.of("verdict", "AGREE", "rationale", "No input makes it fail.")));
        opinion.put("id", finding.path("id"));
        return opinion;
    }

    private Map<String, Object> fix(JsonNode finding, Task task) throws IOException {
        Fix fix = findScript(fixes, finding)
                .orElse(new Fix("COMPLETE", Map.of("summary", "Mended the line."), unused -> markLine(finding, task)));
        fix.edit().make(task);
        Map<String, Object> result = new HashMap<>(fix.report());
        result.putAll(Map.of("id", finding.path("id"), "status", fix.status()));
        return result;
    }

    private static void markLine(JsonNode finding, Task task) throws IOException {
        Path file = task.worktree().resolve(finding.path("path").asString());
        List<String> lines = new ArrayList<>(Files.readAllLines(file));
        int index = finding.path("line").asInt() - 1;
        lines.set(index, lines.get(index) + " (fixed)");
        Files.writeString(file, String.join("\n", lines) + "\n");
    }

    private static <T> Optional<T> findScript(Map<String, T> scripts, JsonNode finding) {
        return scripts.entrySet().stream()
                .filter(script -> finding.path("body").asString().contains(script.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }
}

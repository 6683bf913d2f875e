package io.reviewloop.discovery;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.Prose;
import io.reviewloop.model.ShellCommand;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.constructor.SafeConstructor;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads the commands of the jobs that GitHub Actions runs on a change, and that could run anywhere else as well. */
final class Workflows {
    static final Pattern PATH = Pattern.compile("\\.github/workflows/[^/]+\\.ya?ml");

    private static final List<String> JOB_NEEDS_MORE =
            List.of("services", "container", "environment", "continue-on-error");
    private static final List<String> STEP_IS_SPECIAL = List.of("if", "working-directory", "continue-on-error");

    private Workflows() {}

    /** Each job's commands. Workflows for pull requests come before those for pushes. */
    static List<List<ShellCommand>> jobsIn(BaseFiles files) {
        Map<String, Map<?, ?>> workflows = new TreeMap<>();
        paths(files).forEach(path -> workflows.put(path, parse(files.text(path))));
        return Stream.of("pull_request", "push")
                .flatMap(event -> workflows.entrySet().stream()
                        .filter(workflow ->
                                runsOn(event, workflow.getValue()) && isFit(workflow.getKey(), workflow.getValue())))
                .flatMap(workflow -> mapOf(workflow.getValue().get("jobs")).entrySet().stream()
                        .filter(job ->
                                isFit(job.getKey(), mapOf(job.getValue())) && runsAnywhere(mapOf(job.getValue())))
                        .map(job -> commandsOf(
                                mapOf(job.getValue()),
                                "%s, job %s"
                                        .formatted(
                                                workflow.getKey(),
                                                Prose.clip(Prose.oneLine(textOf(job.getKey())), 60)))))
                .toList();
    }

    static Stream<String> paths(BaseFiles files) {
        return files.contents().keySet().stream()
                .filter(PATH.asMatchPredicate())
                .sorted();
    }

    private static boolean runsOn(String event, Map<?, ?> workflow) {
        // To YAML 1.1, the key "on" is a boolean.
        Object on = workflow.containsKey("on") ? workflow.get("on") : workflow.get(true);
        Map<?, ?> filters = mapOf(mapOf(on).get(event));
        boolean tagsOnly = filters.containsKey("tags") && !filters.containsKey("branches");
        return (event.equals(on) || listOf(on).contains(event) || mapOf(on).containsKey(event)) && !tagsOnly;
    }

    /** For a workflow or a job, whose variables and folder hold for every step. */
    private static boolean isFit(@Nullable Object name, Map<?, ?> scope) {
        return Scripts.isFit(textOf(name))
                && mapOf(scope.get("env")).values().stream()
                        .noneMatch(value -> textOf(value).contains("secrets")
                                || textOf(value).contains("github.token"))
                && isPlainShell(mapOf(mapOf(scope.get("defaults")).get("run")));
    }

    private static boolean runsAnywhere(Map<?, ?> job) {
        return JOB_NEEDS_MORE.stream().noneMatch(job::containsKey)
                && !textOf(job.get("runs-on")).matches("(?i)(windows|macos).*");
    }

    private static boolean isPlainShell(Map<?, ?> run) {
        return !run.containsKey("working-directory") && textOf(run.get("shell")).matches("|bash|sh");
    }

    private static List<ShellCommand> commandsOf(Map<?, ?> job, String source) {
        return listOf(job.get("steps")).stream()
                .map(Workflows::mapOf)
                .filter(step -> STEP_IS_SPECIAL.stream().noneMatch(step::containsKey) && isPlainShell(step))
                .flatMap(step -> Scripts.commandsIn(textOf(step.get("run"))).stream()
                        .map(command -> assignments(step) + command))
                .filter(Scripts::isPlain)
                .map(command -> new ShellCommand(command, source))
                .toList();
    }

    /** A value that is no plain word spoils the command, which is then left out. */
    private static String assignments(Map<?, ?> step) {
        return mapOf(step.get("env")).entrySet().stream()
                .map(variable -> "%s=%s ".formatted(textOf(variable.getKey()), textOf(variable.getValue())))
                .collect(joining());
    }

    /** GitHub cannot run a broken workflow either. */
    private static Map<?, ?> parse(String yaml) {
        try {
            return mapOf(new Yaml(new SafeConstructor(new LoaderOptions())).load(yaml));
        } catch (YAMLException | IllegalArgumentException | ClassCastException broken) {
            return Map.of();
        }
    }

    private static Map<?, ?> mapOf(@Nullable Object value) {
        return value instanceof Map<?, ?> map ? map : Collections.emptyMap();
    }

    private static List<?> listOf(@Nullable Object value) {
        return value instanceof List<?> list ? list : Collections.emptyList();
    }

    private static String textOf(@Nullable Object value) {
        return value == null || value instanceof Map || value instanceof Collection ? "" : value.toString();
    }
}

package io.reviewloop.testreport;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides whether a failing test runner may have kept later tests or commands from running. */
final class UnreachedSteps {
    private static final Pattern STOPPED = Pattern.compile(String.join(
            "|",
            "\\[INFO] .* SKIPPED$",
            "\\[ERROR] .*(?:The forked VM terminated|There was (?:a timeout|an error) in the fork)",
            "g?make(?:\\[\\d+])?: \\*\\*\\* ",
            "\\W*ERR_PNPM_RECURSIVE_RUN_FIRST_FAIL",
            "(?:Fatal Python error|FATAL ERROR):",
            "(?:.*: )?(?:Segmentation fault|Killed|Aborted)(?: \\(core dumped\\))?$"));
    private static final Pattern STOPS_AT_FAILURE = Pattern.compile(String.join(
            "|",
            "\\s--?(?:bail|fail-?fast)\\b(?![= ](?:0|false))",
            "\\b(?:mocha|jest)\\b.* -b\\b",
            "\\bunittest\\b.* -[a-z]?f[a-z]?\\b",
            "skipAfterFailureCount",
            "\\b(?:npm-run-all|run-s|run-p|turbo|lerna|nx)\\s",
            "\\byarn workspaces\\b",
            "\\bgradlew?(?:\\s|$)(?!.*--continue)"));
    private static final Pattern MAVEN_PAST_TESTS = Pattern.compile(
            "\\bmvnw?\\s.*\\b(?:package|verify|install|integration-test|test .*(?<= )[a-z-]+:[a-z-]+)\\b");
    private static final Pattern QUOTED = Pattern.compile("'[^']*'|\"[^\"]*\"");
    private static final Pattern SETUP = Pattern.compile(
            "(?:#|(?:cd|export|set|source|\\.|mkdir|cp|rm|echo|chmod)\\s|(?:\\S+ ){1,3}(?:install|ci|sync|venv)\\b(?<!mvn install|mvnw install)).*");
    private static final Pattern MAY_RUN_TESTS = Pattern.compile(
            "test|spec|jest|mocha|\\b(?:tape?|prove|bats|mvnw?|gradlew?|make|tox|node|sh|bash|python3?)\\b|^\\./");
    private static final Map<Pattern, Set<Format>> RUNNERS = Map.of(
            Pattern.compile("\\bpytest\\b"), Set.of(Format.PYTEST),
            Pattern.compile("\\bunittest\\b"), Set.of(Format.UNITTEST),
            Pattern.compile("\\bgo test\\b"), Set.of(Format.GO),
            Pattern.compile("\\bcargo test\\b"), Set.of(Format.CARGO),
            Pattern.compile("\\bjest\\b"), Set.of(Format.JEST),
            Pattern.compile("\\bvitest\\b"), Set.of(Format.VITEST),
            Pattern.compile("\\bmocha\\b"), Set.of(Format.MOCHA, Format.TAP),
            Pattern.compile("\\bnode .*--test\\b|\\b(?:tape|prove|bats)\\b"), Set.of(Format.TAP, Format.NODE_SPEC));

    private UnreachedSteps() {}

    /** @param failing the printed formats that reported a failing test */
    static boolean possible(String command, List<String> lines, Set<Format> failing) {
        if (stopsShort(command, failing)
                || lines.stream().anyMatch(line -> STOPPED.matcher(line).lookingAt())) {
            return true;
        }
        // A Surefire failure ends the build before later phases and goals, and a quiet Maven hides skipped modules.
        if (lines.stream().anyMatch(line -> line.startsWith("[ERROR] Failed to execute goal"))
                && (!lines.contains("[INFO] BUILD FAILURE")
                        || (MAVEN_PAST_TESTS.matcher(command).find()
                                && lines.stream()
                                        .anyMatch(line -> line.contains("Failed to execute goal")
                                                && line.contains("surefire"))))) {
            return true;
        }
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            // npm and pnpm print the script's name on the line above the script.
            boolean script = line.startsWith("$ ")
                    || (line.startsWith("> ") && i > 0 && lines.get(i - 1).startsWith("> "));
            if (script && MAY_RUN_TESTS.matcher(line.substring(2)).find() && stopsShort(line.substring(2), failing)) {
                return true;
            }
        }
        return false;
    }

    private static boolean stopsShort(String script, Set<Format> failing) {
        String unquoted = script.replace("\\\n", " ");
        if (STOPS_AT_FAILURE.matcher(unquoted).find()) {
            return true;
        }
        // The quoted argument of a shell is a script itself.
        unquoted =
                unquoted.contains("sh -") ? unquoted : QUOTED.matcher(unquoted).replaceAll("''");
        List<String> steps = Stream.of(unquoted.split("&&|[;\\n]", -1))
                .map(String::strip)
                .filter(step -> !step.isEmpty() && !step.startsWith("#"))
                .toList();
        if (steps.size() < 2) {
            return false;
        }
        List<String> earlier = steps.subList(0, steps.size() - 1).stream()
                .filter(step -> !SETUP.matcher(step).matches())
                .toList();
        if (earlier.isEmpty()) {
            return false;
        }
        String last = steps.get(steps.size() - 1);
        if (SETUP.matcher(last).matches() || !MAY_RUN_TESTS.matcher(last).find()) {
            return true;
        }
        if (!formats(last).isEmpty() && !formats(last).containsAll(failing)) {
            return true;
        }
        // The last step was reached only if no earlier step can be the source of the failures.
        return earlier.stream()
                .filter(step -> MAY_RUN_TESTS.matcher(step).find())
                .map(UnreachedSteps::formats)
                .anyMatch(formats -> formats.isEmpty() || failing.isEmpty() || !Collections.disjoint(formats, failing));
    }

    private static Set<Format> formats(String step) {
        return RUNNERS.entrySet().stream()
                .filter(runner -> runner.getKey().matcher(step).find())
                .flatMap(runner -> runner.getValue().stream())
                .collect(Collectors.toSet());
    }
}

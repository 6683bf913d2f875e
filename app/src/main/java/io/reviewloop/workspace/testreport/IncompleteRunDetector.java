package io.reviewloop.workspace.testreport;

import static io.reviewloop.workspace.testreport.ShellStepClassifier.hasUnknownSteps;
import static io.reviewloop.workspace.testreport.ShellStepClassifier.mayRunTests;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Decides whether a failing test runner may have kept later tests or commands from running. */
final class IncompleteRunDetector {
    private static final Pattern STOPPED = Pattern.compile(String.join(
            "|",
            "\\[INFO] .* SKIPPED$",
            "\\[ERROR] .*(?:The forked VM terminated|There was (?:a timeout|an error) in the fork)",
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
    private static final Pattern IGNORED_FAILURES =
            Pattern.compile("\\[ERROR] (?:There are test failures|Tests run: )|There were failing tests");
    private static final Map<Pattern, Set<TestReportFormat>> RUNNERS = Map.of(
            Pattern.compile("\\bpytest\\b"), Set.of(TestReportFormat.PYTEST),
            Pattern.compile("\\bunittest\\b"), Set.of(TestReportFormat.UNITTEST),
            Pattern.compile("\\bgo test\\b"), Set.of(TestReportFormat.GO),
            Pattern.compile("\\bcargo test\\b"), Set.of(TestReportFormat.CARGO),
            Pattern.compile("\\bjest\\b"), Set.of(TestReportFormat.JEST),
            Pattern.compile("\\bvitest\\b"), Set.of(TestReportFormat.VITEST),
            Pattern.compile("\\bmocha\\b"), Set.of(TestReportFormat.MOCHA, TestReportFormat.TAP),
            Pattern.compile("\\bnode .*--test\\b|\\b(?:tape|prove|bats)\\b"),
                    Set.of(TestReportFormat.TAP, TestReportFormat.NODE_SPEC));

    private IncompleteRunDetector() {}

    /** {@code command} has its scripts expanded. {@code failing} holds the printed formats with a failing test. */
    static boolean mayBeIncomplete(
            String command, boolean exitedZero, List<String> lines, Set<TestReportFormat> failing) {
        List<String> steps = ShellStepClassifier.split(command);
        if (steps.isEmpty()
                || steps.stream().anyMatch(STOPS_AT_FAILURE.asPredicate())
                || lines.stream().anyMatch(line -> STOPPED.matcher(line).lookingAt())
                || (exitedZero ? maySkipSilently(steps) : mayStopEarly(steps, failing))) {
            return true;
        }
        // A Surefire failure ends the build before later phases and goals, and a quiet Maven hides skipped modules.
        boolean surefireFailed =
                lines.stream().anyMatch(line -> line.contains("Failed to execute goal") && line.contains("surefire"));
        boolean skipsGoals = surefireFailed && MAVEN_PAST_TESTS.matcher(command).find();
        return lines.stream().anyMatch(line -> line.startsWith("[ERROR] Failed to execute goal"))
                && (skipsGoals || !lines.contains("[INFO] BUILD FAILURE"));
    }

    /** Whether the command can exit with 0 although tests failed. A test runner that is the only step cannot. */
    static boolean mayHideFailure(String command, List<String> lines) {
        List<String> steps = ShellStepClassifier.split(command);
        return steps.stream().anyMatch(step -> step.contains("|") || hasUnknownSteps(step))
                || steps.stream().limit(Math.max(0, steps.size() - 1)).anyMatch(ShellStepClassifier::mayRunTests)
                || lines.stream()
                        .anyMatch(line -> IGNORED_FAILURES.matcher(line).lookingAt());
    }

    /** In "a && b || true", the exit code 0 does not show that b ran. */
    private static boolean maySkipSilently(List<String> steps) {
        List<String> tests =
                steps.stream().filter(ShellStepClassifier::mayRunTests).toList();
        boolean hidesExitCode =
                tests.stream().anyMatch(step -> step.contains("|")) || !mayRunTests(steps.get(steps.size() - 1));
        return hidesExitCode && (tests.size() > 1 || tests.stream().anyMatch(ShellStepClassifier::hasUnknownSteps));
    }

    private static boolean mayStopEarly(List<String> steps, Set<TestReportFormat> failing) {
        String last = steps.get(steps.size() - 1);
        if (steps.stream().allMatch(ShellStepClassifier::isPlainShell)) {
            // The script is itself the test runner, so its report shows whether it finished.
            return false;
        }
        if (hasUnknownSteps(last)) {
            return true;
        }
        List<String> earlier = steps.subList(0, steps.size() - 1).stream()
                .filter(step -> !ShellStepClassifier.isSetup(step))
                .toList();
        if (earlier.isEmpty()) {
            return false;
        }
        if (!mayRunTests(last) || (!formats(last).isEmpty() && !formats(last).containsAll(failing))) {
            return true;
        }
        // The last step was reached only if no earlier step can be the source of the failures.
        return earlier.stream()
                .filter(ShellStepClassifier::mayRunTests)
                .map(IncompleteRunDetector::formats)
                .anyMatch(formats -> formats.isEmpty() || failing.isEmpty() || !Collections.disjoint(formats, failing));
    }

    private static Set<TestReportFormat> formats(String step) {
        return RUNNERS.entrySet().stream()
                .filter(runner -> runner.getKey().matcher(step).find())
                .flatMap(runner -> runner.getValue().stream())
                .collect(Collectors.toSet());
    }
}

package io.reviewloop.workspace.testreport;

import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Splits shell text into steps, and tells what kind of program each step starts. */
final class ShellStepClassifier {
    /** A comment, or the text up to the next "&&", ";" or line end outside quotes. */
    private static final Pattern STEP =
            Pattern.compile("[ \\t]*#.*|(?:'[^']*+'|\"[^\"]*+\"|[ \\t]#.*+|&(?!&)(?<!&&)|[^;&\\n])++");

    private static final Pattern WRAPPERS = Pattern.compile(
            "^(?:(?:\\w+=(?:'[^']*'|\"[^\"]*\"|\\S*)|exec|env|time|npx"
                    + "|cross-env|c8|nyc|xvfb-run(?: -a)?|timeout \\w+|(?:uv|poetry|pdm|pipenv) run|(?:bundle|pnpm) exec) +)++");
    private static final Pattern SETUP = Pattern.compile(
            "(?:(?:cd|export|set|source|\\.|mkdir|cp|rm|echo|chmod)\\s|(?:\\S+ ){1,3}(?:install|ci|sync|venv)\\b(?<!mvn install|mvnw install)).*");
    private static final Pattern MAY_RUN_TESTS =
            Pattern.compile("test|spec|jest|mocha|\\b(?:tape?|prove|bats|mvnw?|gradlew?|node|python3?)\\b");
    private static final Pattern BUILD_PROGRAM = Pattern.compile(
            "(?!.*(?:test|spec))(?:node|tsx|python3?) (?:-e |\\S*(?:build|bundle|compile|generate|clean|lint)).*");
    private static final Pattern BUILD_WRAPPER = Pattern.compile("(?:sh )?\\S*\\b(?:mvnw|gradlew)(?: .*)?");

    /** Test runners that are started by a path, an interpreter or a package manager. */
    private static final Pattern RUNNER = Pattern.compile(String.join(
            "|",
            "(?:\\S*/\\.?bin/|(?:yarn|pnpm) )(?:pytest|jest|vitest|_?mocha|tape?|ava|phpunit|pest|rspec)(?: |$)",
            "\\S*python[\\d.]* (?:-\\S+ )*(?:-m (?:pytest|unittest|coverage run .*-m (?:pytest|unittest))|\\S*manage\\.py test)\\b",
            "(?:node|tsx) (?:.* )?(?:--test|\\S*node_modules/\\S+|\\S+[.-](?:test|spec)\\.\\w+)(?: |$)",
            "(?:bun|deno) test\\b"));

    private static final Pattern RUNS_SCRIPTS = Pattern.compile(
            String.join(
                    "|",
                    "^[(\"']*(?:\\$|\\S*/|(?:node|tsx|python[\\d.]*|ruby|perl|php|bun|deno|go run|cargo (?:run|xtask|make)|source|\\.|eval) )",
                    "(?:^|[ (])(?:npm|pnpm|yarn|g?make|just|task|rake|composer|tox|nox|hatch|poe|invoke|mage|xargs|(?:ba|z)?sh|\\S+\\.sh)(?: |$)"));

    private static final Pattern PLAIN_SHELL = Pattern.compile("(?:(?:if|then|else|elif|!) )*"
            + "(?:(?:echo|printf|cat|grep|test|\\[|mkdir|set|exit|true|false|fi)(?: .*)?|\\w+=(?:'[^']*'|[\\w.-]*))");

    private ShellStepClassifier() {}

    static List<String> split(String script) {
        return STEP.matcher(script.replace("\\\n", " "))
                .results()
                .map(MatchResult::group)
                .map(step -> TestOutputLines.truncate(step.strip().replaceAll("\\s+", " ")))
                .filter(step -> !step.isEmpty() && !step.startsWith("#"))
                .toList();
    }

    static String withoutWrappers(String step) {
        return WRAPPERS.matcher(step).replaceFirst("");
    }

    static boolean isSetup(String step) {
        return SETUP.matcher(step).matches();
    }

    /** Whether the step only compares and prints. */
    static boolean isPlainShell(String step) {
        return !step.contains("$(")
                && Stream.of(step.split("\\|+", -1)).map(String::strip).allMatch(PLAIN_SHELL.asMatchPredicate());
    }

    static boolean isBuildWrapper(String step) {
        return BUILD_WRAPPER.matcher(step).matches();
    }

    static boolean mayRunTests(String step) {
        return !isSetup(step)
                && !BUILD_PROGRAM.matcher(step).matches()
                && (MAY_RUN_TESTS.matcher(step).find() || hasUnknownSteps(step));
    }

    /** Whether the step runs a script of the repository whose own steps are not known. */
    static boolean hasUnknownSteps(String step) {
        String call = withoutWrappers(step);
        return RUNS_SCRIPTS.matcher(call).find() && !RUNNER.matcher(call).lookingAt() && !isBuildWrapper(call);
    }
}

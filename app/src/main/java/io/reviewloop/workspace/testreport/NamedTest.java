package io.reviewloop.workspace.testreport;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A test that a fixer has named. The name is only ever compared with text: no command receives it.
 *
 * @param owner the class or module that the fixer gave with the name; may be empty
 * @param files the changed test files that contain the name
 * @param hookLines the lines of hooks such as {@code beforeEach} in those files, as in "fares.test.js:10"
 */
public record NamedTest(String name, String owner, List<String> files, List<String> hookLines) {
    private static final Pattern HOOK = Pattern.compile("\\s*+(?:\\w+\\.)?(?:before|after)(?:Each|All)?\\(.*");
    private static final Pattern QUALIFIED = Pattern.compile(
            "(?:\\S+\\.\\w+::)?(?:(?:\\S*[.:#$])?(\\w+)(?:::|[.#]))?([\\p{L}\\p{N}_]+)(?:/\\S+|\\[.*]|\\(.*\\))?");

    /** Finds the test in the changed test code, by path. The name may include its file, class, suites or parameters. */
    public static Optional<NamedTest> find(String given, Map<String, String> testCode) {
        Matcher qualified = QUALIFIED.matcher(given);
        Optional<NamedTest> function = qualified.matches()
                ? in(testCode, qualified.group(2), qualified.group(1) == null ? "" : qualified.group(1), "")
                : Optional.empty();
        return in(testCode, given, "", "[\"'`]")
                .or(() -> function)
                .or(() -> in(testCode, given.replaceFirst("^.* [>›] ", ""), "", "[\"'`]"));
    }

    private static Optional<NamedTest> in(Map<String, String> testCode, String name, String owner, String quote) {
        Pattern pattern = word(quote + Pattern.quote(name) + quote);
        List<String> files = testCode.entrySet().stream()
                .filter(file ->
                        pattern.matcher(file.getValue().replace("\\", "")).find())
                .map(Map.Entry::getKey)
                .toList();
        List<String> hookLines = files.stream()
                .flatMap(file -> hookLines(file, testCode.getOrDefault(file, "")).stream())
                .toList();
        return name.isBlank() || files.isEmpty()
                ? Optional.empty()
                : Optional.of(new NamedTest(name, owner, files, hookLines));
    }

    /** A hook ends where its indentation does. */
    private static List<String> hookLines(String file, String code) {
        List<String> lines = code.lines().toList();
        List<String> found = new ArrayList<>();
        int hookIndent = -1;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            int indent = TestOutputLines.indent(line);
            if (!line.isBlank() && (hookIndent < 0 || indent <= hookIndent)) {
                hookIndent = HOOK.matcher(line).matches() ? indent : -1;
            }
            if (hookIndent >= 0) {
                found.add(file.substring(file.lastIndexOf('/') + 1) + ":" + (i + 1));
            }
        }
        return found;
    }

    /** Whether a runner's name for a test means this test, or one of its parameterized cases. */
    boolean matches(TestReportFormat format, String reported) {
        String template = switch (format) {
            case UNITTEST -> "%s \\(.*";
            case PYTEST -> "(?:.*::|[\\w.]+\\.)?%s(?: ?[\\[(].*)?";
            case JUNIT_XML -> "(?:.*\\.)?%s(?:\\([^)]*\\))?(?:\\[.*])?";
            case GO -> "[^ ]*\\.%s(?:/.*)?";
            case CARGO -> "(?:.*: |.*::)?%s(?: - should panic)?";
            case TAP, NODE_SPEC, JEST, VITEST, MOCHA -> "(?:.* [>›] )?(?: *[✓✔] )?%s";
        };
        return reported.contains(name)
                && reported.matches(template.formatted(Pattern.quote(name)))
                && isInItsFile(format, reported)
                && (owner.isEmpty()
                        || format == TestReportFormat.GO
                        || word(owner).matcher(reported).find());
    }

    /** Tests in different files often share a name. */
    private boolean isInItsFile(TestReportFormat format, String reported) {
        boolean namesFile = switch (format) {
            case UNITTEST -> !reported.contains("(__main__.");
            case PYTEST -> reported.contains("::");
            case JUNIT_XML -> files.stream().allMatch(file -> file.endsWith(".java") || file.endsWith(".py"));
            case JEST, VITEST -> true;
            case TAP, NODE_SPEC, MOCHA, GO, CARGO -> false;
        };
        return !namesFile
                || files.stream()
                        .map(file -> file.replaceAll("^.*/|\\.[^/]*$", ""))
                        .anyMatch(stem ->
                                word(Pattern.quote(stem)).matcher(reported).find());
    }

    static Pattern word(String regex) {
        return Pattern.compile("(?<!\\w)" + regex + "(?!\\w)");
    }
}

package io.reviewloop.workspace.testreport;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads {@code go test}: plain, verbose or as JSON events. */
final class GoTestReader {
    private static final Pattern RESULT = Pattern.compile(" *--- (PASS|FAIL|SKIP): (\\S+) \\(.*");
    private static final Pattern PACKAGE = Pattern.compile("(ok|FAIL) *\\t(\\S+)(.*)");
    private static final Pattern RUNNING = Pattern.compile("=== (?:RUN|CONT|NAME) +(\\S+)");
    private static final Pattern MESSAGE = Pattern.compile(" +\\S+\\.go:\\d+:(.*)");

    private GoTestReader() {}

    static void read(String output, TestRunnerReport report) {
        List<String> lines = plainLines(output);
        // Go prints a package's name only after its tests, so results are collected until then.
        List<String> passed = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        Map<String, String> messages = new HashMap<>();
        String current = "";
        boolean crashed = false;
        boolean verbose = lines.stream().anyMatch(RUNNING.asMatchPredicate());
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher result = RESULT.matcher(line);
            Matcher running = RUNNING.matcher(line);
            Matcher message = MESSAGE.matcher(line);
            Matcher end = PACKAGE.matcher(line);
            if (running.matches()) {
                current = running.group(1);
            } else if (result.matches()) {
                current = result.group(2);
                switch (result.group(1)) {
                    case "PASS" -> passed.add(current);
                    case "FAIL" -> failed.add(current);
                    default -> report.skipped++;
                }
            } else if (message.matches()) {
                // t.Log and t.Error look alike, so all messages count. Testify's start two lines further down.
                String text =
                        message.group(1).isBlank() ? TestOutputLines.messageAfter(lines, i + 1) : message.group(1);
                messages.merge(
                        current, TestOutputLines.normalizeMessage(text), (one, two) -> "" + (one + two).hashCode());
            } else if (line.matches("(?:panic: |fatal error: |signal: ).*")) {
                crashed = true;
            } else if (end.matches()) {
                String name = end.group(2);
                if (end.group(1).equals("ok")) {
                    report.passed.add(end.group(3).contains("[no tests to run]") ? name + " (no tests)" : name);
                    // Failures printed by a passing package must come from a nested test run.
                    failed.clear();
                } else if (end.group(3).contains(" failed]")) {
                    report.errors.add(name);
                } else {
                    report.omitsPasses |= !verbose;
                    // A package that ran to its end prints a bare FAIL; os.Exit and log.Fatal do not.
                    boolean ended = lines.subList(Math.max(0, i - 3), i).contains("FAIL");
                    report.stoppedEarly |= crashed || failed.isEmpty() || !ended;
                }
                passed.forEach(test -> report.passed.add(name + "." + test));
                Set<String> parents = failed.stream()
                        .filter(test -> test.contains("/"))
                        .map(test -> test.substring(0, test.lastIndexOf('/')))
                        .collect(Collectors.toSet());
                failed.stream()
                        .filter(test -> !parents.contains(test) || messages.containsKey(test))
                        .forEach(test -> report.addFailure(name + "." + test, messages.getOrDefault(test, "")));
                passed.clear();
                failed.clear();
                messages.clear();
                crashed = false;
            }
        }
        report.stoppedEarly |= !passed.isEmpty() || !failed.isEmpty();
    }

    /** JSON events carry the verbose output, with the packages interleaved. */
    private static List<String> plainLines(String output) {
        Map<String, StringBuilder> packages = new HashMap<>();
        StringBuilder plain = new StringBuilder();
        output.lines().forEach(line -> {
            if (line.startsWith("{\"") && line.contains("\"Action\":\"output\"")) {
                try {
                    JsonNode event = JsonMapper.shared().readTree(line);
                    packages.computeIfAbsent(event.path("Package").asString(""), key -> new StringBuilder())
                            .append(event.path("Output").asString(""));
                } catch (JacksonException e) {
                    plain.append(line).append('\n');
                }
            } else {
                plain.append(line).append('\n');
            }
        });
        packages.values().forEach(plain::append);
        return TestOutputLines.split(plain.toString());
    }
}

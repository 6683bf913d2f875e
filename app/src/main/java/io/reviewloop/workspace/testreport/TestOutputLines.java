package io.reviewloop.workspace.testreport;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text helpers that the test report readers share. */
final class TestOutputLines {
    private static final int MAX_LINE_LENGTH = 1000;
    private static final int MAX_MESSAGE_LINES = 200;
    private static final Pattern VOLATILE_TEXT = Pattern.compile(String.join(
            "|",
            "\\b\\d{4}[-/]\\d\\d[-/]\\d\\d(?:T|\\b)|\\b\\d\\d?/\\d\\d?/\\d{4}\\b",
            "(?<![\\d:.])\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?!\\d)| m=\\+[\\d.]+",
            "\\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\\w{3} +\\d\\d?|\\d\\d? \\w{3})\\b",
            "\\b(?:datetime|date|time)\\([\\d, .]+",
            // Unix timestamps, in seconds or fractions of a second.
            "\\b(?:1[7-9]|2[01])\\d{8}(?:\\d{3}){0,3}(?:\\.\\d+)?\\b",
            "(?:/tmp|/var/folders)/[^\\s'\"]*",
            "\\b\\d+(?:\\.\\d+)? ?(?:ns|µs|ms|s|seconds?)\\b",
            "\\b0x\\p{XDigit}{6,}",
            "(?<=\\w)@\\p{XDigit}{5,}\\b",
            "(?<=\\.[a-zA-Z]{1,6}|127\\.0\\.0\\.1|localhost):\\d+(?::\\d+)?",
            "\\bline \\d+"));
    private static final Pattern DURATION = Pattern.compile(" \\(?\\d[\\d.]* ?m?s\\)?$");

    private TestOutputLines() {}

    /** Splits the text into lines and truncates long ones, which bounds the time that a regular expression can take. */
    static List<String> split(String text) {
        return text.lines().map(TestOutputLines::truncate).toList();
    }

    static String truncate(String line) {
        return line.substring(0, Math.min(line.length(), MAX_LINE_LENGTH)).stripTrailing();
    }

    /** The first line of a message, without the parts that differ between two runs of the same code. */
    static String normalizeMessage(String message) {
        String firstLine = message.strip().lines().findFirst().orElse("");
        return VOLATILE_TEXT.matcher(truncate(firstLine)).replaceAll("");
    }

    static String withoutDuration(String name) {
        return DURATION.matcher(name).replaceFirst("");
    }

    static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }

    /** The lines after a failure's heading that are searched for its message. */
    static Stream<String> after(List<String> lines, int index) {
        int end = Math.min(index + MAX_MESSAGE_LINES, lines.size());
        return lines.subList(Math.min(index + 1, end), end).stream();
    }

    static String messageAfter(List<String> lines, int index) {
        return firstNonBlank(after(lines, index));
    }

    static String firstNonBlank(Stream<String> lines) {
        return lines.filter(line -> !line.isBlank()).findFirst().orElse("").strip();
    }

    /** The number before a word in a summary such as "1 failed, 2 passed", or 0. */
    static long count(String summary, String word) {
        return Pattern.compile("\\b(\\d{1,9}) (?:" + word + ")\\b")
                .matcher(summary)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }
}

package io.reviewloop.testreport;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Text handling that the readers share. */
final class Lines {
    private static final int LONGEST = 1000;
    private static final int MESSAGE_SEARCH = 200;
    private static final Pattern VARIABLE = Pattern.compile(String.join(
            "|",
            "\\b\\d{4}[-/]\\d\\d[-/]\\d\\d(?:T|\\b)|\\b\\d\\d?/\\d\\d?/\\d{4}\\b",
            "(?<![\\d:.])\\d\\d?:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?(?!\\d)| m=\\+[\\d.]+",
            "\\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun),? (?:\\w{3} +\\d\\d?|\\d\\d? \\w{3})\\b",
            "\\b(?:datetime|date|time)\\([\\d, .]+",
            // Seconds, or fractions of them, since 1970.
            "\\b(?:1[7-9]|2[01])\\d{8}(?:\\d{3}){0,3}(?:\\.\\d+)?\\b",
            "(?:/tmp|/var/folders)/[^\\s'\"]*",
            "\\b\\d+(?:\\.\\d+)? ?(?:ns|µs|ms|s|seconds?)\\b",
            "\\b0x\\p{XDigit}{6,}",
            "(?<=\\w)@\\p{XDigit}{5,}\\b",
            "(?<=\\.[a-zA-Z]{1,6}|127\\.0\\.0\\.1|localhost):\\d+(?::\\d+)?",
            "\\bline \\d+"));
    private static final Pattern DURATION = Pattern.compile(" \\(?\\d[\\d.]* ?m?s\\)?$");

    private Lines() {}

    /** Cuts long lines, which bounds the time that a pattern can take on each. */
    static List<String> of(String text) {
        return text.lines().map(Lines::cut).toList();
    }

    static String cut(String line) {
        return line.substring(0, Math.min(line.length(), LONGEST)).stripTrailing();
    }

    /** The first line of a message, without the parts that differ between two runs of the same code. */
    static String comparable(String message) {
        return VARIABLE.matcher(cut(message.strip().lines().findFirst().orElse("")))
                .replaceAll("");
    }

    static String withoutDuration(String name) {
        return DURATION.matcher(name).replaceFirst("");
    }

    static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }

    /** The lines that follow a failure's heading, as far as its message is looked for. */
    static Stream<String> after(List<String> lines, int index) {
        return lines
                .subList(Math.min(index + 1, lines.size()), Math.min(index + MESSAGE_SEARCH, lines.size()))
                .stream();
    }

    static String first(Stream<String> lines) {
        return lines.filter(line -> !line.isBlank()).findFirst().orElse("").strip();
    }

    /** The number before a word in a summary such as "1 failed, 2 passed", or 0. */
    static long count(String summary, String word) {
        return Pattern.compile("\\b(\\d{1,9}) " + word + "\\b")
                .matcher(summary)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }
}

package io.reviewloop.review;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds the lines outside any list of findings that look like a finding, a count of findings or a warning. */
final class StrayLines {
    private static final Pattern LOCATION =
            Pattern.compile("\\*\\*[^*]+:\\d+(?:-\\d+)?\\*\\*|`[^`]+\\.\\w+:\\d+(?:-\\d+)?`");
    private static final Pattern COUNT = Pattern.compile(
            "\\*\\*[^*]+:\\*\\* [1-9]\\d{0,2}(?: new)?|\\*\\*[1-9]\\d{0,2} [^*]+\\*\\*:?|\\*\\*[^*]+ \\([1-9]\\d{0,2}\\):?\\*\\*:?");
    private static final Pattern SEVERITY = Pattern.compile("alt=\"\\w+ severity\"");
    private static final Pattern WARNING = Pattern.compile("> ?\\[!(?:WARNING|CAUTION|IMPORTANT)]");

    private StrayLines() {}

    static Stream<String> among(List<Line> lines) {
        return lines.stream()
                .filter(line ->
                        !line.code() && isSuspect(line) && !ReviewBodies.isStatus(line) && !VoteTags.isRead(line))
                .map(Line::content);
    }

    private static boolean isSuspect(Line line) {
        return LOCATION.matcher(line.content()).lookingAt()
                || COUNT.matcher(line.content()).matches()
                || WARNING.matcher(line.plain()).lookingAt()
                || (SEVERITY.matcher(line.text()).find() && !line.text().contains("#discussion_r"))
                || SkippedFiles.isRewordedCount(line);
    }
}

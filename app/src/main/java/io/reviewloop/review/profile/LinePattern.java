package io.reviewloop.review.profile;

import com.fasterxml.jackson.annotation.JsonCreator;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A regular expression of a profile. It matches only at the start of a line, so that a phrase which is quoted within a
 * sentence is never taken for a marker.
 */
public final class LinePattern {
    private static final Pattern HTML_COMMENT_LINE = Pattern.compile("<!--.*+\\n");
    private static final int MAX_LEADING_COMMENTS = 5;

    private final Pattern pattern;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public LinePattern(String regex) {
        pattern = Pattern.compile("^(?:" + regex + ")", Pattern.MULTILINE | Pattern.UNIX_LINES);
    }

    boolean isIn(String text) {
        return pattern.matcher(text).find();
    }

    /** The first group of each match. */
    Stream<String> valuesIn(String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }

    Optional<Matcher> atStartOf(String text) {
        return Optional.of(pattern.matcher(text)).filter(Matcher::lookingAt);
    }

    /** Whether the text starts with this pattern. HTML comments may come first, since vendors keep adding them. */
    boolean opens(String text) {
        int start = 0;
        for (int skipped = 0; skipped <= MAX_LEADING_COMMENTS; skipped++) {
            if (pattern.matcher(text).region(start, text.length()).lookingAt()) {
                return true;
            }
            Matcher comment = HTML_COMMENT_LINE.matcher(text).region(start, text.length());
            if (!comment.lookingAt()) {
                return false;
            }
            start = comment.end();
        }
        return false;
    }

    boolean hasGroup(String name) {
        return pattern.pattern().contains("(?<" + name + ">");
    }
}

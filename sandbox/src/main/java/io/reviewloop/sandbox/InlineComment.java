package io.reviewloop.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * A review comment on the lines {@code firstLine} to {@code lastLine} of a file. {@code place} says which side of the
 * diff it is on, or that it is on the whole file.
 */
public record InlineComment(
        String path,
        int firstLine,
        int lastLine,
        String body,
        Place place,
        @Nullable String severity) {
    public enum Place {
        NEW_LINES,
        DELETED_LINES,
        /** A range that starts on a deleted line, and ends on a new one. */
        BOTH_SIDES,
        WHOLE_FILE
    }

    public InlineComment(String path, int firstLine, int lastLine, String body) {
        this(path, firstLine, lastLine, body, Place.NEW_LINES, null);
    }

    public static InlineComment on(String path, int line, String body) {
        return new InlineComment(path, line, line, body);
    }

    /** GitHub reports such a comment at line 1, with an empty hunk. */
    public static InlineComment onFile(String path, String body) {
        return new InlineComment(path, 1, 1, body, Place.WHOLE_FILE, null);
    }

    public InlineComment at(Place other) {
        return new InlineComment(path, firstLine, lastLine, body, other, severity);
    }

    /** {@code level} is HIGH, MEDIUM or LOW. */
    public InlineComment withSeverity(String level) {
        return new InlineComment(path, firstLine, lastLine, body, place, level);
    }
}

package io.reviewloop.sandbox;

/** A review comment on the lines {@code firstLine} to {@code lastLine} of a file. */
public record InlineComment(String path, int firstLine, int lastLine, String body) {
    public static InlineComment on(String path, int line, String body) {
        return new InlineComment(path, line, line, body);
    }
}

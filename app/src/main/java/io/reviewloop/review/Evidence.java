package io.reviewloop.review;

import org.jspecify.annotations.Nullable;

/**
 * Lines of code that a worker cites for its answer. Lines count from 1, and {@code line} is the last one.
 *
 * @param url the permalink; null until the quote has been found at those lines
 */
public record Evidence(
        String path,
        int startLine,
        int line,
        String quote,
        @Nullable String url) {
    public Evidence(String path, int startLine, int line, String quote) {
        this(path, startLine, line, quote, null);
    }

    public String location() {
        return startLine == line ? path + ":" + line : path + ":" + startLine + "-" + line;
    }

    public Evidence withQuote(String quote) {
        return new Evidence(path, startLine, line, quote, url);
    }
}

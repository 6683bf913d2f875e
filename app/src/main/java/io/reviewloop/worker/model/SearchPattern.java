package io.reviewloop.worker.model;

import java.time.Duration;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * A pattern that the model wrote. Matching has a time limit, because a regular expression can run for years. Its globs
 * do not use {@code Glob}, whose matcher cannot be stopped.
 */
final class SearchPattern {
    private static final Pattern GLOB_TOKEN = Pattern.compile("(?s)\\*\\*/|\\*\\*|\\[[\\w-]+]|.");

    private static final class TimeLimitException extends RuntimeException {}

    private final Pattern pattern;
    private final long deadline;

    private SearchPattern(Pattern pattern, Duration timeLimit) {
        this.pattern = pattern;
        this.deadline = System.nanoTime() + timeLimit.toNanos();
    }

    static SearchPattern ofRegex(String regex, Duration timeLimit) throws ToolException {
        try {
            return new SearchPattern(Pattern.compile(regex), timeLimit);
        } catch (PatternSyntaxException e) {
            throw new ToolException("The pattern is not valid: %s.".formatted(e.getDescription()));
        }
    }

    /** An empty glob matches every path, and one without a slash matches at any depth. */
    static SearchPattern ofGlob(String glob, Duration timeLimit) throws ToolException {
        String whole = glob.isEmpty() ? "**" : glob.contains("/") ? glob.replaceFirst("^\\./", "") : "**/" + glob;
        var regex = new StringBuilder();
        int openBraces = 0;
        for (String token :
                GLOB_TOKEN.matcher(whole).results().map(MatchResult::group).toList()) {
            openBraces += token.equals("{") ? 1 : token.equals("}") ? -1 : 0;
            regex.append(
                    switch (token) {
                        case "**/" -> "(?:.*/)?";
                        case "**" -> ".*";
                        case "*" -> "[^/]*";
                        case "?" -> "[^/]";
                        case "{" -> "(?:";
                        case "}" -> ")";
                        case "," -> openBraces > 0 ? "|" : ",";
                        // Brackets are a character class, or part of a name such as pages/[id].tsx.
                        default ->
                            token.matches("\\[.+]")
                                    ? "(?:%s|%s)".formatted(token, Pattern.quote(token))
                                    : Pattern.quote(token);
                    });
        }
        return ofRegex("(?s)\\A" + regex + "\\z", timeLimit);
    }

    boolean isFoundIn(String text) throws ToolException {
        try {
            return pattern.matcher(new TimedText(text)).find();
        } catch (TimeLimitException | StackOverflowError e) {
            throw new ToolException("The search was too slow. Use a simpler pattern, or a narrower path.");
        }
    }

    /** Java's matcher cannot be interrupted, so the text that it reads checks the time. */
    private final class TimedText implements CharSequence {
        private final String text;
        private int reads;

        TimedText(String text) {
            this.text = text;
        }

        @Override
        public char charAt(int index) {
            if (reads++ % 1024 == 0 && System.nanoTime() - deadline > 0) {
                throw new TimeLimitException();
            }
            return text.charAt(index);
        }

        @Override
        public int length() {
            return text.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return text.subSequence(start, end);
        }

        @Override
        public String toString() {
            return text;
        }
    }
}

package io.reviewloop.workspace.testsource;

import io.reviewloop.workspace.Language;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Replaces comments with spaces and the content of strings with underscores, so that a pattern matches only code. Every
 * character keeps its position.
 */
final class SourceMasker {
    private static final Set<Language> HASH_COMMENTS = EnumSet.of(
            Language.PYTHON, Language.RUBY, Language.ELIXIR, Language.SHELL, Language.PERL, Language.R, Language.JULIA);
    private static final Pattern WITH_HASH = Pattern.compile("\\\\.|#|\"\"\"|'''|[\"']");
    private static final Pattern WITH_SLASHES = Pattern.compile("\\\\.|//|/\\*|\"\"\"|[\"'`]");
    /** A lifetime also starts with a single quote. */
    private static final Pattern RUST = Pattern.compile("//|/\\*|\\bb?r#*\"|\"|'(?=\\\\|.')");

    private SourceMasker() {}

    static String mask(String source, Language language) {
        char[] masked = source.toCharArray();
        Pattern openings = HASH_COMMENTS.contains(language) ? WITH_HASH : WITH_SLASHES;
        Matcher opening = (language == Language.RUST ? RUST : openings).matcher(source);
        int next = 0;
        while (next < source.length() && opening.find(next)) {
            String text = opening.group();
            if (text.startsWith("\\")) {
                next = opening.end();
            } else if (text.equals("#") || text.startsWith("/")) {
                boolean block = text.equals("/*");
                int end = find(source, block ? "*/" : "\n", opening.end(), false, false);
                next = Math.min(source.length(), block ? end + 2 : end);
                Arrays.fill(masked, opening.start(), next, ' ');
            } else {
                boolean rawRust = text.contains("r");
                String closing = rawRust ? "\"" + text.replaceAll("[^#]", "") : text;
                boolean escapes = !rawRust && !(language == Language.GO && text.equals("`"));
                // A stray quote, as in a regular expression, must not hide the rest of the file.
                boolean oneLine = language != Language.RUST && (text.equals("'") || text.equals("\""));
                int end = find(source, closing, opening.end(), escapes, oneLine);
                Arrays.fill(masked, opening.end(), end, '_');
                next = end + closing.length();
            }
        }
        return new String(masked);
    }

    private static int find(String source, String closing, int from, boolean escapes, boolean oneLine) {
        int at = from;
        while (at < source.length() && !source.startsWith(closing, at) && !(oneLine && source.charAt(at) == '\n')) {
            at += escapes && source.charAt(at) == '\\' ? 2 : 1;
        }
        return Math.min(at, source.length());
    }
}

package io.reviewloop.workspace;

import java.util.List;
import java.util.stream.Collectors;

/** Quotes text for a POSIX shell. */
public final class ShellWords {
    private ShellWords() {}

    public static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }

    public static String quoteIfNeeded(String word) {
        return word.matches("[\\w./:=@+-]+") ? word : quote(word);
    }

    public static String quoteAll(List<String> words) {
        return words.stream().map(ShellWords::quote).collect(Collectors.joining(" "));
    }
}

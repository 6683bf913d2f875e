package io.reviewloop.loop.rules;

import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The words of a comment, for finding similar ones. */
public record Words(Set<String> words) {
    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}_]{3,}");

    private static final Set<String> COMMON = Set.of("""
            also and any are because been but can consider could does for from has have here instead into its may might
            nitpick not only please rather should since suggestion than that the their then there these they this use
            used uses using was when where which while will with would you your""".split("\\s+"));

    static Words of(String text) {
        return new Words(WORD.matcher(text.toLowerCase(Locale.ROOT))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toSet()));
    }

    /** Leaves out the words that any review comment may have, and the "s" of plurals. */
    public static Words significantIn(String text) {
        return new Words(of(text).words.stream()
                .filter(word -> !COMMON.contains(word))
                .map(word -> word.endsWith("s") ? word.substring(0, word.length() - 1) : word)
                .collect(Collectors.toSet()));
    }

    /** The share of words that the two have in common, from 0 to 1. */
    public double overlap(Words other) {
        return 2.0
                * words.stream().filter(other.words::contains).count()
                / Math.max(1, words.size() + other.words.size());
    }
}

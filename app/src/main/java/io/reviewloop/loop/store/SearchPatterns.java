package io.reviewloop.loop.store;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.TextFormat;
import java.text.Normalizer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The regular expressions for a search, which PostgreSQL matches against "owner/name#number author title". They spell
 * out each letter's cases, because its own case folding covers only ASCII in the embedded database's locale.
 *
 * @param words a loop must match all of these
 * @param exactNames a loop comes first if it matches one of these, as owner/name#1 does before owner/name#10
 */
record SearchPatterns(List<String> words, List<String> exactNames) {
    private static final int MAX_WORDS = 20;
    private static final int MAX_WORD_LENGTH = 300;
    private static final Pattern SPACES = Pattern.compile("(?U)\\s+");
    private static final Pattern PULL_REQUEST_URL = Pattern.compile("(?:.*/)?([^/]+/[^/]+)/pull/(\\d+).*");

    static SearchPatterns of(String text) {
        List<String> words = SPACES.splitAsStream(
                        Normalizer.normalize(TextFormat.replaceNul(text), Normalizer.Form.NFC))
                .filter(word -> !word.isEmpty())
                .limit(MAX_WORDS)
                .map(word -> word.substring(0, Math.min(word.length(), MAX_WORD_LENGTH)))
                .toList();
        return new SearchPatterns(
                words.stream().map(SearchPatterns::patternOf).toList(),
                words.stream()
                        .filter(word -> word.matches(".*#\\d+"))
                        .map(word -> (word.contains("/") ? "^" : "^\\S*") + ignoringCase(word) + " ")
                        .toList());
    }

    /** A URL, with or without its scheme, stands for the pull request or the repository that it names. */
    private static String patternOf(String word) {
        var url = PULL_REQUEST_URL.matcher(word);
        if (url.matches()) {
            return "^" + ignoringCase(url.group(1) + "#" + url.group(2)) + " ";
        }
        return ignoringCase(word.replaceFirst("^(?:https?://[^/]+|[^/]+\\.[^/]+)/([^/]+(?:/[^/?#]+)?).*", "$1")
                .replaceFirst("^@(?=.)", ""));
    }

    private static String ignoringCase(String word) {
        return word.codePoints()
                .mapToObj(each -> IntStream.of(each, Character.toLowerCase(each), Character.toUpperCase(each))
                        .distinct()
                        .mapToObj("\\U%08x"::formatted)
                        .collect(joining("", "[", "]")))
                .collect(joining());
    }
}

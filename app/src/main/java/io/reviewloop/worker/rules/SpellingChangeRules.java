package io.reviewloop.worker.rules;

import io.reviewloop.workspace.suggestion.Suggestion;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.text.similarity.LevenshteinDistance;

/**
 * Decides whether a suggestion changes only the spelling or grammar of a few words, in a document or a code comment.
 */
final class SpellingChangeRules {
    private static final Pattern DOCUMENT = Pattern.compile(
            "(?i)(.*/)?(?!requirements|constraints|cmakelists|robots)([^/]*\\.(md|markdown|rst|adoc|txt)|readme|changelog)");
    private static final Pattern HASH_LANGUAGE = Pattern.compile(".*\\.(py|rb|sh|bash|pl|ya?ml|toml|tf|ps1)");
    private static final Pattern SLASH_LANGUAGE =
            Pattern.compile(".*\\.(java|kts?|scala|groovy|[cm]?[jt]sx?|go|rs|c|h|cc|[ch]pp|cs|swift|php|dart)");
    /**
     * A word consists only of letters. A token with digits, inner dots, slashes or backticks is treated as an
     * identifier, and must not change.
     */
    private static final Pattern TOKEN = Pattern.compile("`[^`]*`|\\S+");

    private static final Pattern WORD = Pattern.compile("[(\"*]*(\\p{L}[\\p{Ll}'’]*)[)\"*.,;:!?]*");
    private static final Set<String> FILLERS = Set.of("a", "an", "the", "is", "are", "be", "has", "have");
    private static final Pattern CHANGES_MEANING =
            Pattern.compile("no|not|nor|now|never|none|ever|on|off|min|max|all|any|and|or|must|may|\\w+n['’]t");
    private static final Pattern NEGATING_PREFIX = Pattern.compile("^(un|in|im|de|dis|non|ex|en|a)");
    private static final int MAX_CHANGED_WORDS = 3;

    private SpellingChangeRules() {}

    static boolean changesOnlySpelling(Suggestion suggestion) {
        List<String> before = suggestion.replaced();
        List<String> after = suggestion.replacement();
        if (before.size() != after.size()) {
            return false;
        }
        for (int i = 0; i < before.size(); i++) {
            boolean changed = !before.get(i).equals(after.get(i));
            if (changed
                    && !(isProse(suggestion, suggestion.lines().first() - 1 + i)
                            && onlyRespells(before.get(i), after.get(i)))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isProse(Suggestion suggestion, int index) {
        String line = suggestion.before().get(index);
        if (DOCUMENT.matcher(suggestion.path()).matches()) {
            long fencesAbove = suggestion.before().subList(0, index + 1).stream()
                    .filter(above -> above.matches("\\s*(```|~~~).*"))
                    .count();
            return fencesAbove % 2 == 0 && !line.matches("(\t| {4})\\s*[^-*\\s\\d].*");
        }
        if (HASH_LANGUAGE.matcher(suggestion.path()).matches()) {
            return line.matches("\\s*# (?!type:|noqa|pylint|shellcheck).*");
        }
        return SLASH_LANGUAGE.matcher(suggestion.path()).matches()
                && line.matches("\\s*(//[/!]? .*|/\\*\\*? (?!.*\\*/.).*|\\* \\p{L}+ \\p{L}+(?!.*\\*/.)[^;]*)");
    }

    private static boolean onlyRespells(String before, String after) {
        return indent(before).equals(indent(after))
                && (areRespelt(tokens(before), tokens(after))
                        || areRespelt(significantTokens(before), significantTokens(after)));
    }

    private static boolean areRespelt(List<String> old, List<String> updated) {
        if (old.size() != updated.size()) {
            return false;
        }
        int[] changed = IntStream.range(0, old.size())
                .filter(i -> !old.get(i).equals(updated.get(i)))
                .toArray();
        return changed.length <= MAX_CHANGED_WORDS
                && Arrays.stream(changed).allMatch(i -> isRespelling(old.get(i), updated.get(i)));
    }

    private static String indent(String line) {
        return line.substring(0, line.length() - line.stripLeading().length());
    }

    private static List<String> tokens(String line) {
        return TOKEN.matcher(line).results().map(MatchResult::group).toList();
    }

    /**
     * Returns the tokens without the articles, auxiliary verbs and doubled words that a grammar fix adds or removes.
     */
    private static List<String> significantTokens(String line) {
        List<String> tokens = new ArrayList<>();
        tokens(line).forEach(token -> {
            boolean doubled =
                    !tokens.isEmpty() && token.equals(tokens.get(tokens.size() - 1)) && token.matches("\\p{L}+");
            if (!doubled && !FILLERS.contains(token.toLowerCase(Locale.ROOT))) {
                tokens.add(token);
            }
        });
        return tokens;
    }

    private static boolean isRespelling(String oldToken, String newToken) {
        Matcher oldWord = WORD.matcher(oldToken);
        Matcher newWord = WORD.matcher(newToken);
        if (!oldWord.matches() || !newWord.matches()) {
            return false;
        }
        String old = oldWord.group(1).toLowerCase(Locale.ROOT);
        String updated = newWord.group(1).toLowerCase(Locale.ROOT);
        if (old.replaceAll("['’]", "").equals(updated.replaceAll("['’]", ""))) {
            return true;
        }
        boolean opposite = CHANGES_MEANING.matcher(old).matches()
                || CHANGES_MEANING.matcher(updated).matches()
                || stem(old).equals(stem(updated))
                || stem(old).equals(updated)
                || old.equals(stem(updated));
        return !opposite && LevenshteinDistance.getDefaultInstance().apply(old, updated) <= 2;
    }

    private static String stem(String word) {
        return NEGATING_PREFIX.matcher(word).replaceFirst("");
    }
}

package io.reviewloop.platform.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.commons.text.similarity.DamerauLevenshteinDistance;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the intended name for a misspelt setting, key, command or option. */
public final class SpellingSuggester {
    private SpellingSuggester() {}

    /** Removes case and separators, as Spring does when it compares the names of settings. */
    static String normalize(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    public static Optional<String> findClosest(String misspelt, Collection<String> known) {
        ToIntFunction<String> distance =
                name -> LevenshteinDistance.getDefaultInstance().apply(normalize(misspelt), normalize(name));
        return known.stream().min(Comparator.comparingInt(distance)).filter(name -> distance.applyAsInt(name) <= 3);
    }

    /**
     * Returns the nearest names, or else those that start with the word. It is stricter than {@link #findClosest},
     * because three edits turn any short word into any other.
     */
    public static List<String> findSimilar(String misspelt, Collection<String> known) {
        String word = normalize(misspelt);
        ToIntFunction<String> distance = name -> new DamerauLevenshteinDistance().apply(word, normalize(name));
        List<String> near = known.stream()
                .filter(name -> {
                    int edits = distance.applyAsInt(name);
                    boolean onlyLacksLetters = edits == normalize(name).length() - word.length();
                    return edits <= (word.length() > 5 || onlyLacksLetters ? 2 : 1);
                })
                .toList();
        int fewestEdits = near.stream().mapToInt(distance).min().orElse(0);
        Stream<String> similar = near.isEmpty()
                ? known.stream().filter(name -> normalize(name).startsWith(word))
                : near.stream().filter(name -> distance.applyAsInt(name) == fewestEdits);
        return word.length() < 2 ? List.of() : similar.toList();
    }
}

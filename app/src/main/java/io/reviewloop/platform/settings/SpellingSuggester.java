package io.reviewloop.platform.settings;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Suggests the intended name for a misspelt setting or key. */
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
}

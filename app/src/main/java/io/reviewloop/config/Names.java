package io.reviewloop.config;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Help with a name that somebody misspelt. */
final class Names {
    private Names() {}

    /** Without case and separators, which is how Spring compares the names of settings. */
    static String bare(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[^\\p{L}\\p{N}]", "");
    }

    static Optional<String> nearest(String wrong, Collection<String> known) {
        ToIntFunction<String> distance =
                name -> LevenshteinDistance.getDefaultInstance().apply(bare(wrong), bare(name));
        return known.stream().min(Comparator.comparingInt(distance)).filter(name -> distance.applyAsInt(name) <= 3);
    }
}

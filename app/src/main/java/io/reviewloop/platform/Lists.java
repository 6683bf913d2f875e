package io.reviewloop.platform;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** List operations that Java 17 lacks. */
public final class Lists {
    private Lists() {}

    public static <T> Optional<T> last(List<T> list) {
        return list.isEmpty() ? Optional.empty() : Optional.of(list.get(list.size() - 1));
    }

    public static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    /** Splits the list into batches of {@code size}, in order. The last batch may be smaller. */
    public static <T> List<List<T>> batches(List<T> list, int size) {
        return Stream.iterate(0, from -> from < list.size(), from -> from + size)
                .map(from -> list.subList(from, Math.min(from + size, list.size())))
                .toList();
    }

    /** For retrying a batch. It forms alike each time, so one bad item would otherwise block the others forever. */
    public static <T> List<T> randomHalfOf(List<T> batch) {
        List<T> shuffled = new ArrayList<>(batch);
        Collections.shuffle(shuffled);
        return shuffled.subList(0, (shuffled.size() + 1) / 2);
    }

    /** Splits at white space, for a long list of names that reads better as a block of text. */
    public static List<String> ofWords(String text) {
        return List.of(text.strip().split("\\s+"));
    }
}

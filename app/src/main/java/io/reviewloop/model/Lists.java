package io.reviewloop.model;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What Java 17's lists lack. */
public final class Lists {
    private Lists() {}

    public static <T> Optional<T> last(List<T> list) {
        return list.isEmpty() ? Optional.empty() : Optional.of(list.get(list.size() - 1));
    }

    /** In order, and all but the last of this size. */
    public static <T> List<List<T>> batches(List<T> list, int size) {
        return Stream.iterate(0, from -> from < list.size(), from -> from + size)
                .map(from -> list.subList(from, Math.min(from + size, list.size())))
                .toList();
    }
}

package io.reviewloop.model;

import java.util.ArrayList;
import java.util.Collections;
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

    /** For a batch that failed: it forms again each time, and one bad item must not hide the others for good. */
    public static <T> List<T> anyHalfOf(List<T> batch) {
        List<T> shuffled = new ArrayList<>(batch);
        Collections.shuffle(shuffled);
        return shuffled.subList(0, (shuffled.size() + 1) / 2);
    }
}

package io.reviewloop.ui.dashboard;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One page of a list that keeps growing, with links to its neighbours. The query parameter holds the last id of each
 * earlier page, so that new rows move nothing on a later page, and the way back is known.
 */
public record CursorPage<T>(
        List<T> items,
        int page,
        @Nullable String previous,
        @Nullable String next) {

    /** {@code source} takes the id that the rows must follow, which is 0 for the first page, and a limit. */
    static <T> CursorPage<T> load(
            String parameter,
            List<Long> cursors,
            int size,
            ToLongFunction<T> id,
            BiFunction<Long, Integer, List<T>> source) {
        if (cursors.stream().anyMatch(Objects::isNull)) {
            throw Problem.invalid("The address has a value for \"%s\" that cannot be read.".formatted(parameter));
        }
        List<T> found = source.apply(Lists.last(cursors).orElse(0L), size + 1);
        String previous =
                cursors.isEmpty() ? null : link(parameter, cursors.stream().limit(cursors.size() - 1));
        String next = found.size() > size
                ? link(parameter, Stream.concat(cursors.stream(), Stream.of(id.applyAsLong(found.get(size - 1)))))
                : null;
        return new CursorPage<>(found.stream().limit(size).toList(), cursors.size() + 1, previous, next);
    }

    public String position() {
        return "Page " + page;
    }

    private static String link(String parameter, Stream<Long> cursors) {
        return PageAddress.with(parameter, cursors.map(String::valueOf).collect(joining(",")));
    }
}

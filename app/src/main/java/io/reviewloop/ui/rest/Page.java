package io.reviewloop.ui.rest;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.Problem;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One page of a list. {@code next} is the cursor for the next page, or null on the last page. */
record Page<T>(List<T> items, @Nullable String next) {
    interface Source<T> {
        List<T> after(long key, int limit);
    }

    /** The cursor is the last key returned, so rows that are added between requests do not shift the pages. */
    record Request(@Nullable Integer limit, @Nullable String cursor) {
        private static final int DEFAULT_LIMIT = 100;
        private static final int MAX_LIMIT = 500;

        <T> Page<T> load(ToLongFunction<T> key, Source<T> source) {
            int size = requireNonNullElse(limit, DEFAULT_LIMIT);
            if (size < 1 || size > MAX_LIMIT) {
                throw Problem.invalid("limit is %d. Give a number from 1 to %d.".formatted(size, MAX_LIMIT));
            }
            if (cursor != null && !cursor.matches("\\d{0,18}")) {
                throw Problem.invalid("cursor is not valid. Pass the `next` of the page before, or leave it out.");
            }
            List<T> found = source.after(cursor == null || cursor.isEmpty() ? 0 : Long.parseLong(cursor), size + 1);
            return found.size() <= size
                    ? new Page<>(found, null)
                    : new Page<>(found.subList(0, size), String.valueOf(key.applyAsLong(found.get(size - 1))));
        }
    }
}

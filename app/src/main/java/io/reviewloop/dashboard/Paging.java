package io.reviewloop.dashboard;

import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** One page of a list, and the links to its neighbours. {@code parameter} holds the page's number, from 1. */
public record Paging(String parameter, int page, int size, int total) {
    private static final int LAST_PAGE = 1_000_000;

    static int offset(int page, int size) {
        return (Math.min(Math.max(page, 1), LAST_PAGE) - 1) * size;
    }

    public int pages() {
        return Math.max(1, (total + size - 1) / size);
    }

    public @Nullable String previous() {
        return page > 1 ? link(Math.min(page - 1, pages())) : null;
    }

    public @Nullable String next() {
        return page < pages() ? link(Math.max(page, 1) + 1) : null;
    }

    private String link(int to) {
        return "/?"
                + ServletUriComponentsBuilder.fromCurrentRequest()
                        .replaceQueryParam(parameter, to)
                        .build()
                        .getQuery();
    }
}

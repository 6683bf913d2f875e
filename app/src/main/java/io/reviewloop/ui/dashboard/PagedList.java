package io.reviewloop.ui.dashboard;

import io.reviewloop.loop.service.OverviewService.Listing;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One page of a list, with links to its neighbours. The query parameter {@code parameter} numbers pages from 1. */
public record PagedList<T>(String parameter, int page, int pages, List<T> items, int total) {
    private static final int MAX_PAGE = 1_000_000;

    /** Loads the last page for one past the end, as happens after a person deals with the only item on a page. */
    static <T> PagedList<T> load(String parameter, int requestedPage, int size, IntFunction<Listing<T>> fromOffset) {
        int page = Math.min(Math.max(requestedPage, 1), MAX_PAGE);
        Listing<T> listing = fromOffset.apply((page - 1) * size);
        int pages = Math.max(1, (listing.total() + size - 1) / size);
        return page > pages
                ? load(parameter, pages, size, fromOffset)
                : new PagedList<>(parameter, page, pages, listing.items(), listing.total());
    }

    public String position() {
        return "Page %d of %d".formatted(page, pages);
    }

    public @Nullable String previous() {
        return page > 1 ? link(page - 1) : null;
    }

    public @Nullable String next() {
        return page < pages ? link(page + 1) : null;
    }

    private String link(int targetPage) {
        return PageAddress.with(parameter, targetPage);
    }
}

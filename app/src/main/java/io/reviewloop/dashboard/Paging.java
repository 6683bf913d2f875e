package io.reviewloop.dashboard;

import io.reviewloop.facade.OverviewService;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.support.ServletUriComponentsBuilder;

/** One page of a list, and the links to its neighbours. {@code parameter} holds the page's number, from 1. */
public record Paging<T>(String parameter, int page, int pages, List<T> items, int total) {
    private static final int LAST_PAGE = 1_000_000;

    /** A page past the end becomes the last, which is where settling the only item on a page leads. */
    static <T> Paging<T> load(
            String parameter, int asked, int size, IntFunction<OverviewService.Listing<T>> fromOffset) {
        int page = Math.min(Math.max(asked, 1), LAST_PAGE);
        OverviewService.Listing<T> listing = fromOffset.apply((page - 1) * size);
        int pages = Math.max(1, (listing.total() + size - 1) / size);
        return page > pages
                ? load(parameter, pages, size, fromOffset)
                : new Paging<>(parameter, page, pages, listing.items(), listing.total());
    }

    public @Nullable String previous() {
        return page > 1 ? link(page - 1) : null;
    }

    public @Nullable String next() {
        return page < pages ? link(page + 1) : null;
    }

    private String link(int to) {
        return "/?"
                + ServletUriComponentsBuilder.fromCurrentRequest()
                        .replaceQueryParam(parameter, to)
                        .build()
                        .getQuery();
    }
}

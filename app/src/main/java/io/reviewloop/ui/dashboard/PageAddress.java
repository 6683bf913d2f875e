package io.reviewloop.ui.dashboard;

import org.springframework.web.servlet.support.ServletUriComponentsBuilder;
import org.springframework.web.util.UriComponentsBuilder;

/** Builds and recognises the addresses of the dashboard's pages. */
final class PageAddress {
    /** Matches the path of a page that a person can return to, which a download or the sign-in page is not. */
    static final String PATH_PATTERN = "/(?:loops/\\d+(?:/verifications/\\d+)?|(?!sign-|error|mcp)[a-z-]+)?";

    /** The query parameter that ties a form's message to the page that follows it. */
    static final String AFTER_FORM = "after";

    private PageAddress() {}

    /** Returns the current page's address, with one parameter replaced, or removed if it is given no value. */
    static String with(String parameter, Object... values) {
        return withoutHost(ServletUriComponentsBuilder.fromCurrentRequest().replaceQueryParam(parameter, values));
    }

    static String withoutHost(UriComponentsBuilder url) {
        return url.scheme(null)
                .host(null)
                .port(-1)
                .replaceQueryParam(AFTER_FORM)
                .build()
                .toUriString();
    }
}

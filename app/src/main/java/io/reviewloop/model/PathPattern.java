package io.reviewloop.model;

import org.springframework.util.AntPathMatcher;

/**
 * A pattern in the repository's file. As in .gitignore, it covers all that lies below it, and one without an inner slash
 * holds at any depth.
 */
public record PathPattern(String text) {
    private static final AntPathMatcher MATCHER = new AntPathMatcher();

    static {
        // Some file systems ignore case, and would let .GitHub/Workflows through.
        MATCHER.setCaseSensitive(false);
    }

    public boolean matches(String file) {
        String path =
                text.strip().replace('\\', '/').replaceFirst("^\\.(/|$)", "/").replaceFirst("/+$", "");
        return MATCHER.match((path.contains("/") ? path.replaceFirst("^/+", "") : "**/" + path) + "/**", file);
    }
}

package io.reviewloop.workspace;

import org.springframework.util.AntPathMatcher;

/**
 * A path pattern in the repository's settings file. As in .gitignore, it also matches everything below a folder, and a
 * pattern without an inner slash matches at any depth.
 */
public record PathPattern(String text) {
    private static final AntPathMatcher MATCHER = new AntPathMatcher();

    static {
        // Some file systems ignore case, so a case-sensitive match would let .GitHub/Workflows through.
        MATCHER.setCaseSensitive(false);
    }

    public boolean matches(String file) {
        String path =
                text.strip().replace('\\', '/').replaceFirst("^\\.(/|$)", "/").replaceFirst("/+$", "");
        return MATCHER.match((path.contains("/") ? path.replaceFirst("^/+", "") : "**/" + path) + "/**", file);
    }
}

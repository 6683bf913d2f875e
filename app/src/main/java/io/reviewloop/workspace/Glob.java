package io.reviewloop.workspace;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.util.AntPathMatcher;

/** Matches paths against patterns with {@code *}, {@code ?} and {@code **}. */
public final class Glob {
    private static final AntPathMatcher EXACT_CASE = new AntPathMatcher();
    private static final AntPathMatcher ANY_CASE = new AntPathMatcher();
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*)}");
    private static final int MAX_EXPANSIONS = 200;

    static {
        ANY_CASE.setCaseSensitive(false);
    }

    private Glob() {}

    /** Whether the pattern matches the whole path. */
    public static boolean matches(String pattern, String path) {
        return EXACT_CASE.match(pattern, path);
    }

    /** As in .gitignore, the pattern also matches everything below a folder. */
    public static boolean covers(String pattern, String path) {
        return matches(withContents(pattern), path);
    }

    /** For a repository's settings. Case is ignored, as some file systems would let .GitHub/Workflows through. */
    public static boolean coversIgnoringCase(String pattern, String path) {
        return ANY_CASE.match(withContents(pattern.strip().replace('\\', '/').replaceFirst("^\\.(/|$)", "/")), path);
    }

    private static String withContents(String pattern) {
        return fromRoot(pattern.replaceFirst("/+$", "")) + "/**";
    }

    /** A pattern with a slash starts at the repository's root, and any other matches at any depth. */
    public static String fromRoot(String pattern) {
        return pattern.contains("/") ? pattern.replaceFirst("^/+", "") : "**/" + pattern;
    }

    /** Expands "*.{js,ts}" to "*.js" and "*.ts", up to a limit, because each pair of braces multiplies the result. */
    public static List<String> expandBraces(String pattern) {
        List<String> all = new ArrayList<>(List.of(pattern));
        for (int next = 0; next < all.size() && all.size() < MAX_EXPANSIONS; ) {
            String each = all.get(next);
            Matcher braces = BRACES.matcher(each);
            if (braces.find()) {
                all.remove(next);
                for (String choice : braces.group(1).split(",", MAX_EXPANSIONS)) {
                    all.add(each.substring(0, braces.start()) + choice.strip() + each.substring(braces.end()));
                }
            } else {
                next++;
            }
        }
        return all;
    }
}

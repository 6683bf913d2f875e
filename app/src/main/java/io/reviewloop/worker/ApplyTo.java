package io.reviewloop.worker;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.AntPathMatcher;

/** The files that an instructions file is for, as the {@code applyTo} of its front matter gives them. */
record ApplyTo(List<String> globs) {
    private static final Pattern FRONT_MATTER = Pattern.compile("(?s)\\A---\\h*\\R(.*?\\R)---");
    /** Not read as YAML, to which the common unquoted glob that starts with a star is a broken alias. */
    private static final Pattern VALUE = Pattern.compile("(?ms)^applyTo\\h*:(.*?)(?=^\\w|\\z)");

    private static final Pattern DECORATION = Pattern.compile("(?m)(^|\\h)#.*$|^\\h*- |^\\h*[>|]-?\\h*$|[\"'\\[\\]]");
    private static final Pattern GLOB = Pattern.compile("(?:\\{[^{}]*}|[^,\\r\\n])++");
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*)}");
    private static final int MOST_GLOBS = 200;
    private static final AntPathMatcher MATCHER = new AntPathMatcher();

    static ApplyTo in(String document) {
        String value = firstGroup(VALUE, firstGroup(FRONT_MATTER, document));
        return new ApplyTo(GLOB.matcher(DECORATION.matcher(value).replaceAll(""))
                .results()
                .map(glob -> glob.group().strip())
                .filter(glob -> !glob.isEmpty())
                .flatMap(ApplyTo::expand)
                .toList());
    }

    private static String firstGroup(Pattern pattern, String text) {
        Matcher match = pattern.matcher(text);
        return match.find() ? match.group(1) : "";
    }

    private static Stream<String> expand(String glob) {
        Matcher braces = BRACES.matcher(glob);
        return !braces.find()
                ? Stream.of(glob)
                : Stream.of(braces.group(1).split(",", -1))
                        .flatMap(choice -> expand(
                                glob.substring(0, braces.start()) + choice.strip() + glob.substring(braces.end())))
                        .limit(MOST_GLOBS);
    }

    /** A glob with no slash holds at any depth, and one that ends in a slash covers all that lies below it. */
    boolean covers(String path) {
        return globs.stream()
                .map(glob -> glob.contains("/") ? glob.replaceFirst("^\\.?/", "") : "**/" + glob)
                .anyMatch(glob -> MATCHER.match(glob.endsWith("/") ? glob + "**" : glob, path));
    }
}

package io.reviewloop.worker;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.AntPathMatcher;

/** The files that an instructions file applies to, from the {@code applyTo} key in its front matter. */
record ApplyToGlobs(List<String> globs) {
    private static final Pattern FRONT_MATTER = Pattern.compile("(?s)\\A---\\h*\\R(.*?\\R)---");
    /**
     * The value is not parsed as YAML, because YAML reads the common unquoted glob that starts with a star as an
     * invalid alias.
     */
    private static final Pattern VALUE = Pattern.compile("(?ms)^applyTo\\h*:(.*?)(?=^\\w|\\z)");

    private static final Pattern YAML_SYNTAX = Pattern.compile("(?m)(^|\\h)#.*$|^\\h*- |^\\h*[>|]-?\\h*$|[\"'\\[\\]]");
    private static final Pattern GLOB = Pattern.compile("(?:\\{[^{}]*}|[^,\\r\\n])++");
    private static final Pattern BRACES = Pattern.compile("\\{([^{}]*)}");
    private static final int MAX_GLOBS = 200;
    private static final AntPathMatcher MATCHER = new AntPathMatcher();

    static ApplyToGlobs parse(String document) {
        String value = firstGroup(VALUE, firstGroup(FRONT_MATTER, document));
        return new ApplyToGlobs(GLOB.matcher(YAML_SYNTAX.matcher(value).replaceAll(""))
                .results()
                .map(glob -> glob.group().strip())
                .filter(glob -> !glob.isEmpty())
                .flatMap(ApplyToGlobs::expandBraces)
                .toList());
    }

    private static String firstGroup(Pattern pattern, String text) {
        Matcher match = pattern.matcher(text);
        return match.find() ? match.group(1) : "";
    }

    private static Stream<String> expandBraces(String glob) {
        Matcher braces = BRACES.matcher(glob);
        return !braces.find()
                ? Stream.of(glob)
                : Stream.of(braces.group(1).split(",", -1))
                        .flatMap(choice -> expandBraces(
                                glob.substring(0, braces.start()) + choice.strip() + glob.substring(braces.end())))
                        .limit(MAX_GLOBS);
    }

    /**
     * A glob without a slash matches at any depth. A glob that ends in a slash matches everything below that folder.
     */
    boolean covers(String path) {
        return globs.stream()
                .map(glob -> glob.contains("/") ? glob.replaceFirst("^\\.?/", "") : "**/" + glob)
                .anyMatch(glob -> MATCHER.match(glob.endsWith("/") ? glob + "**" : glob, path));
    }
}

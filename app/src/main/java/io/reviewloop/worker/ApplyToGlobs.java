package io.reviewloop.worker;

import io.reviewloop.workspace.Glob;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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

    static ApplyToGlobs parse(String document) {
        String value = firstGroup(VALUE, firstGroup(FRONT_MATTER, document));
        return new ApplyToGlobs(GLOB.matcher(YAML_SYNTAX.matcher(value).replaceAll(""))
                .results()
                .map(glob -> glob.group().strip())
                .filter(glob -> !glob.isEmpty())
                .flatMap(glob -> Glob.expandBraces(glob).stream())
                .toList());
    }

    private static String firstGroup(Pattern pattern, String text) {
        Matcher match = pattern.matcher(text);
        return match.find() ? match.group(1) : "";
    }

    /** Only a glob that ends in a slash matches everything below a folder. */
    boolean covers(String path) {
        return globs.stream()
                .map(glob -> Glob.fromRoot(glob.replaceFirst("^\\./", "/")))
                .anyMatch(glob -> Glob.matches(glob.endsWith("/") ? glob + "**" : glob, path));
    }
}

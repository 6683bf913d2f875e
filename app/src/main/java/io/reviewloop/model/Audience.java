package io.reviewloop.model;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Which notifications a channel wants: those that match an item of each list. An empty list matches all. */
public record Audience(List<String> repositories, List<String> authors, List<String> types) {
    public boolean wants(String repository, String author, String type) {
        return allows(repositories, pattern -> glob(pattern).matcher(repository).matches())
                && allows(authors, login -> bare(login).equalsIgnoreCase(bare(author)))
                && allows(types, type::equals);
    }

    private static boolean allows(List<String> items, Predicate<String> matches) {
        return items.isEmpty() || items.stream().map(String::strip).anyMatch(matches);
    }

    private static Pattern glob(String pattern) {
        return Pattern.compile(
                Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(Collectors.joining(".*")),
                Pattern.CASE_INSENSITIVE);
    }

    /** People write "@dev" and "dependabot[bot]", where GraphQL says "dev" and "dependabot". */
    private static String bare(String login) {
        return login.replaceAll("^@|\\[bot]$", "");
    }
}

package io.reviewloop.notification;

import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Selects the notifications that a channel receives. A notification must match an item of each list, and an empty list
 * matches everything.
 */
public record NotificationFilter(List<String> repositories, List<String> authors, List<String> types) {
    public boolean accepts(String repository, String author, String type) {
        return allows(repositories, pattern -> glob(pattern).matcher(repository).matches())
                && allows(authors, login -> normalizeLogin(login).equalsIgnoreCase(normalizeLogin(author)))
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
    private static String normalizeLogin(String login) {
        return login.replaceAll("^@|\\[bot]$", "");
    }
}

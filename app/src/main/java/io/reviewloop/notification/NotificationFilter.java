package io.reviewloop.notification;

import java.util.List;
import java.util.function.Predicate;
import org.springframework.util.PatternMatchUtils;

/** Selects a channel's notifications. One must match an item of each list, and an empty list matches everything. */
public record NotificationFilter(List<String> repositories, List<String> authors, List<String> types) {
    public boolean accepts(String repository, String author, String type) {
        return allows(repositories, pattern -> PatternMatchUtils.simpleMatchIgnoreCase(pattern, repository))
                && allows(authors, login -> normalizeLogin(login).equalsIgnoreCase(normalizeLogin(author)))
                && allows(types, type::equals);
    }

    private static boolean allows(List<String> items, Predicate<String> matches) {
        return items.isEmpty() || items.stream().map(String::strip).anyMatch(matches);
    }

    /** People write "@dev" and "dependabot[bot]", where GraphQL says "dev" and "dependabot". */
    private static String normalizeLogin(String login) {
        return login.replaceAll("^@|\\[bot]$", "");
    }
}

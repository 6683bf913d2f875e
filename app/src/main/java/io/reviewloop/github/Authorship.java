package io.reviewloop.github;

import io.reviewloop.model.OwnAccounts;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Knows our comments, whichever credential wrote them. GitHub's {@code viewerDidAuthor} knows only the one that asks,
 * and by that alone a loop that moves from a token to the App would answer everything again.
 */
final class Authorship {
    private static final String FLAG = "viewerDidAuthor";
    private static final String MARKER = "<!-- reviewloop:";

    private final OwnAccounts accounts;
    private final Predicate<String> isConfigured;
    private final Set<String> recorded = ConcurrentHashMap.newKeySet();

    /** @param isConfigured whether a login is that of a credential which the service has now */
    Authorship(OwnAccounts accounts, Predicate<String> isConfigured) {
        this.accounts = accounts;
        this.isConfigured = isConfigured;
    }

    void willWriteAs(String login) {
        if (!recorded.contains(login)) {
            accounts.add(login);
            recorded.add(login);
        }
    }

    /** Raises the flag on each comment that has our marker and is from an account of ours. Anybody can paste a marker. */
    void claimOurs(JsonNode data) {
        Map<String, Boolean> verdicts = new HashMap<>();
        for (JsonNode node : data.findParents(FLAG)) {
            if (node instanceof ObjectNode comment
                    && !comment.path(FLAG).asBoolean()
                    && comment.path("body").asString("").contains(MARKER)
                    && verdicts.computeIfAbsent(loginOf(comment.path("author")), this::isOurs)) {
                comment.put(FLAG, true);
            }
        }
    }

    /** GraphQL gives a bot's login bare, and a person could register that name. */
    static String loginOf(JsonNode actor) {
        String login = actor.path("login").asString("");
        return actor.path("__typename").asString("").equals("Bot") && !login.endsWith("[bot]")
                ? login + "[bot]"
                : login;
    }

    private boolean isOurs(String login) {
        if (!recorded.contains(login)) {
            recorded.addAll(accounts.all());
        }
        return recorded.contains(login) || isConfigured.test(login);
    }
}

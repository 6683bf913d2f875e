package io.reviewloop.github.auth;

import io.reviewloop.github.CommentMarkers;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Recognises ReviewLoop's comments, whichever credential wrote them. GitHub's {@code viewerDidAuthor} covers only the
 * current credential, so a loop that switched from a token to the App would otherwise answer everything again.
 */
public final class OwnCommentDetector {
    private static final String VIEWER_DID_AUTHOR = "viewerDidAuthor";

    private final OwnAccounts accounts;
    private final Predicate<String> isConfigured;
    private final Set<String> knownOwnLogins = ConcurrentHashMap.newKeySet();

    /** {@code isConfigured} tests whether a login belongs to one of the service's current credentials. */
    public OwnCommentDetector(OwnAccounts accounts, Predicate<String> isConfigured) {
        this.accounts = accounts;
        this.isConfigured = isConfigured;
    }

    public void registerOwnLogin(String login) {
        if (!knownOwnLogins.contains(login)) {
            accounts.add(login);
            knownOwnLogins.add(login);
        }
    }

    /** Sets {@code viewerDidAuthor} on comments with a marker, if from our accounts: anyone can paste a marker. */
    public void flagOwnComments(JsonNode data) {
        Map<String, Boolean> ownByLogin = new HashMap<>();
        for (JsonNode node : data.findParents(VIEWER_DID_AUTHOR)) {
            if (node instanceof ObjectNode comment
                    && !comment.path(VIEWER_DID_AUTHOR).asBoolean()
                    && CommentMarkers.hasAny(comment.path("body").asString(""))
                    && ownByLogin.computeIfAbsent(loginOf(comment.path("author")), this::isOwnLogin)) {
                comment.put(VIEWER_DID_AUTHOR, true);
            }
        }
    }

    /** Appends "[bot]" to a bot's login. GraphQL omits the suffix, and a person could register the same name. */
    public static String loginOf(JsonNode actor) {
        String login = actor.path("login").asString("");
        return actor.path("__typename").asString("").equals("Bot") && !login.endsWith("[bot]")
                ? login + "[bot]"
                : login;
    }

    private boolean isOwnLogin(String login) {
        if (!knownOwnLogins.contains(login)) {
            knownOwnLogins.addAll(accounts.all());
        }
        return knownOwnLogins.contains(login) || isConfigured.test(login);
    }
}

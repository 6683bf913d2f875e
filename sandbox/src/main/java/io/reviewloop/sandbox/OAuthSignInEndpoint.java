package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves an OAuth app's web flow, {@code GET /user}, and organisation memberships. Where GitHub asks for a password,
 * this asks only for a login. Unlike GitHub, it requires PKCE and a state.
 */
public final class OAuthSignInEndpoint implements HttpHandler {
    public static final String CLIENT_ID = "sandbox-client";
    public static final String CLIENT_SECRET = "sandbox-client-secret";

    private static final Duration CODE_LIFETIME = Duration.ofMinutes(10);
    private static final Pattern MEMBERSHIP = Pattern.compile("/api/v3/orgs/([^/]+)/memberships/([^/]+)");

    /** GitHub lets a loopback callback have any port. */
    private static final Pattern CALLBACK = Pattern.compile("http://127\\.0\\.0\\.1:\\d+/sign-in/github/callback");

    private record Grant(FakeUserDirectory.User user, Map<String, String> parameters, Instant expiresAt) {}

    private final SandboxState sandboxState;
    private final SandboxAuthenticator sandboxAuthenticator;
    private final Map<String, Grant> codes = new ConcurrentHashMap<>();
    private final Map<String, FakeUserDirectory.User> authorizations = new ConcurrentHashMap<>();

    OAuthSignInEndpoint(SandboxState sandboxState, SandboxAuthenticator sandboxAuthenticator) {
        this.sandboxState = sandboxState;
        this.sandboxAuthenticator = sandboxAuthenticator;
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String path = exchange.getRequestURI().getPath();
        String authorization = HttpExchanges.header(exchange, "Authorization");
        Matcher membership = MEMBERSHIP.matcher(path);
        switch (exchange.getRequestMethod() + " " + (membership.matches() ? "membership" : path)) {
            case "GET /login/oauth/authorize" ->
                authorize(exchange, parseForm(exchange.getRequestURI().getRawQuery()));
            case "POST /login/oauth/access_token" -> exchangeCode(exchange);
            case "GET /api/v3/user" -> user(exchange, authorizations.get(authorization));
            case "GET membership" -> membership(exchange, authorization, membership.group(1), membership.group(2));
            default -> HttpExchanges.sendError(exchange, 404, "Not Found");
        }
    }

    private void authorize(HttpExchange exchange, Map<String, String> parameters) throws IOException {
        String callback = parameters.getOrDefault("redirect_uri", "");
        if (!CLIENT_ID.equals(parameters.get("client_id"))) {
            HttpExchanges.sendHtml(exchange, 404, "Not Found");
        } else if (!CALLBACK.matcher(callback).matches()
                || !"S256".equals(parameters.get("code_challenge_method"))
                || parameters.getOrDefault("code_challenge", "").length() != 43
                || !parameters.containsKey("state")) {
            HttpExchanges.sendHtml(exchange, 400, "The redirect_uri, the state or the code_challenge is not valid");
        } else if (!parameters.containsKey("login")) {
            HttpExchanges.sendHtml(
                    exchange, 200, "Add &amp;login=NAME to this address to sign in, or &amp;login= to cancel");
        } else {
            String outcome = sandboxState
                    .people()
                    .find(parameters.getOrDefault("login", ""))
                    .map(user -> "code=" + grant(user, parameters))
                    .orElse("error=access_denied");
            exchange.getResponseHeaders()
                    .set(
                            "Location",
                            "%s?%s&state=%s"
                                    .formatted(
                                            callback,
                                            outcome,
                                            URLEncoder.encode(parameters.getOrDefault("state", ""), UTF_8)));
            HttpExchanges.sendHtml(exchange, 302, "Found");
        }
    }

    private String grant(FakeUserDirectory.User user, Map<String, String> parameters) {
        String code = UUID.randomUUID().toString();
        codes.put(code, new Grant(user, parameters, sandboxState.now().plus(CODE_LIFETIME)));
        return code;
    }

    /** As on GitHub, an error is also a 200, and the response is JSON only if the caller asks for JSON. */
    private void exchangeCode(HttpExchange exchange) throws IOException {
        Map<String, String> answer =
                tokenFor(parseForm(new String(exchange.getRequestBody().readAllBytes(), UTF_8)));
        if (HttpExchanges.header(exchange, "Accept").contains("application/json")) {
            HttpExchanges.sendJson(exchange, 200, answer);
        } else {
            String form = answer.entrySet().stream()
                    .map(field -> field.getKey() + "=" + field.getValue())
                    .collect(joining("&"));
            HttpExchanges.send(exchange, 200, "application/x-www-form-urlencoded", form.getBytes(UTF_8));
        }
    }

    private Map<String, String> tokenFor(Map<String, String> sent) {
        if (!CLIENT_ID.equals(sent.get("client_id")) || !CLIENT_SECRET.equals(sent.get("client_secret"))) {
            return Map.of("error", "incorrect_client_credentials");
        }
        Grant grant = codes.remove(sent.getOrDefault("code", ""));
        if (grant == null
                || grant.expiresAt().isBefore(sandboxState.now())
                || !challengeOf(sent.getOrDefault("code_verifier", ""))
                        .equals(grant.parameters().get("code_challenge"))) {
            return Map.of("error", "bad_verification_code");
        }
        if (!Objects.equals(sent.get("redirect_uri"), grant.parameters().get("redirect_uri"))) {
            return Map.of("error", "redirect_uri_mismatch");
        }
        String token = "gho_" + UUID.randomUUID();
        authorizations.put("Bearer " + token, grant.user());
        return Map.of("access_token", token, "token_type", "bearer", "scope", "");
    }

    private static void user(HttpExchange exchange, FakeUserDirectory.@Nullable User user) throws IOException {
        if (user == null) {
            HttpExchanges.sendError(exchange, 401, "Bad credentials");
        } else {
            HttpExchanges.sendJson(exchange, 200, user.json());
        }
    }

    /** A signed-in person's own token has no scope, so it may not read memberships. */
    private void membership(HttpExchange exchange, String authorization, String organisation, String login)
            throws IOException {
        Optional<Map<String, Object>> found = sandboxState
                .people()
                .find(login)
                .flatMap(user -> user.membershipOf(organisation)
                        .map(state -> Map.of(
                                "state",
                                state,
                                "role",
                                "member",
                                "user",
                                user.json(),
                                "organization",
                                Map.of("id", sandboxState.people().idOf(organisation)))));
        Optional<SandboxCaller> caller = sandboxAuthenticator.authenticate(exchange);
        if (authorizations.containsKey(authorization) || sandboxState.people().hidesMembers(organisation)) {
            HttpExchanges.sendError(
                    exchange, 403, "You must be a member of %s to see membership information.".formatted(organisation));
        } else if (caller.isEmpty()) {
            HttpExchanges.sendError(exchange, 401, "Bad credentials");
        } else if (caller.get().isSuspended() || !caller.get().hasPermission("members", "read")) {
            HttpExchanges.sendError(exchange, 403, "Resource not accessible by integration");
        } else if (found.isEmpty()) {
            HttpExchanges.sendError(exchange, 404, "Not Found");
        } else {
            HttpExchanges.sendJson(exchange, 200, found.get());
        }
    }

    private static Map<String, String> parseForm(@Nullable String encoded) {
        return Stream.of(requireNonNullElse(encoded, "").split("&", -1))
                .map(field -> field.split("=", 2))
                .filter(field -> field.length == 2)
                .collect(Collectors.toMap(
                        field -> field[0], field -> URLDecoder.decode(field[1], UTF_8), (first, last) -> last));
    }

    private static String challengeOf(String verifier) {
        try {
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(verifier.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}

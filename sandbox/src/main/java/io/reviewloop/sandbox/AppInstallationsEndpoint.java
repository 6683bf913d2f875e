package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Serves {@code /api/v3/app/installations}, which accepts only a JSON Web Token that the App has signed. */
public record AppInstallationsEndpoint(SandboxState sandboxState, FakeApp app, FaultInjector faults)
        implements HttpHandler {
    /**
     * The name under which {@link FaultInjector} injects faults into this endpoint's calls. Every fault here is a 502.
     */
    public static final String CALL = "appInstallations";

    private static final Pattern TOKENS = Pattern.compile("POST /api/v3/app/installations/(\\d+)/access_tokens");
    private static final long MAX_JWT_SECONDS = 600;

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        String route =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
        Matcher tokens = TOKENS.matcher(route);
        FakeApp.FakeInstallation installation =
                tokens.matches() ? app.find(tokens.group(1)).orElse(null) : null;
        if (faults.next(CALL) != null) {
            HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
        } else if (!isValid(SandboxAuthenticator.tokenOf(exchange))) {
            HttpExchanges.sendError(exchange, 401, "A JSON web token could not be decoded");
        } else if (route.equals("GET /api/v3/app/installations")) {
            HttpExchanges.sendJson(
                    exchange,
                    200,
                    HttpExchanges.pageOf(exchange, app.list())
                            .map(FakeApp.FakeInstallation::toJson)
                            .toList());
        } else if (installation == null) {
            HttpExchanges.sendError(exchange, 404, "Not Found");
        } else if (installation.isSuspended()) {
            HttpExchanges.sendError(exchange, 403, FakeApp.SUSPENDED);
        } else {
            installation.waitWhileHanging();
            HttpExchanges.sendJson(exchange, 201, installation.issueToken());
        }
    }

    /** Verifies with the JDK alone, so that the service's JWT library does not check its own output. */
    private boolean isValid(String jwt) {
        String[] parts = jwt.split("\\.", -1);
        if (parts.length != 3) {
            return false;
        }
        Base64.Decoder base64 = Base64.getUrlDecoder();
        try {
            Signature signature = Signature.getInstance("SHA256withRSA");
            signature.initVerify(FakeApp.publicKey());
            signature.update((parts[0] + "." + parts[1]).getBytes(UTF_8));
            if (!signature.verify(base64.decode(parts[2]))) {
                return false;
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return false;
        }
        JsonNode claims = HttpExchanges.JSON.readTree(base64.decode(parts[1]));
        long now = sandboxState.now().getEpochSecond();
        long secondsLeft = claims.path("exp").asLong(0) - now;
        return HttpExchanges.JSON
                        .readTree(base64.decode(parts[0]))
                        .path("alg")
                        .asString("")
                        .equals("RS256")
                && claims.path("iss").asString("").equals(FakeApp.CLIENT_ID)
                && claims.path("iat").asLong(Long.MAX_VALUE) <= now
                && secondsLeft > 0
                && secondsLeft <= MAX_JWT_SECONDS;
    }
}

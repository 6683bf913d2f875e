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

/** {@code /api/v3/app/installations}, which takes only a JSON Web Token that the App has signed. */
public record AppEndpoint(World world, FakeApp app, Faults faults) implements HttpHandler {
    /** The name of its calls, for {@link Faults}. Every fault is a bad gateway here. */
    public static final String CALL = "appInstallations";

    private static final Pattern TOKENS = Pattern.compile("POST /api/v3/app/installations/(\\d+)/access_tokens");
    private static final long LONGEST_SECONDS = 600;

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        String route =
                exchange.getRequestMethod() + " " + exchange.getRequestURI().getPath();
        Matcher tokens = TOKENS.matcher(route);
        FakeApp.Installed installed =
                tokens.matches() ? app.find(tokens.group(1)).orElse(null) : null;
        if (faults.next(CALL) != null) {
            Exchanges.page(exchange, 502, "Bad Gateway");
        } else if (!isValid(Callers.tokenOf(exchange))) {
            Exchanges.refuse(exchange, 401, "A JSON web token could not be decoded");
        } else if (route.equals("GET /api/v3/app/installations")) {
            Exchanges.json(
                    exchange,
                    200,
                    Exchanges.pageOf(exchange, app.list())
                            .map(FakeApp.Installed::toJson)
                            .toList());
        } else if (installed == null) {
            Exchanges.refuse(exchange, 404, "Not Found");
        } else if (installed.isSuspended()) {
            Exchanges.refuse(exchange, 403, FakeApp.SUSPENDED);
        } else {
            Exchanges.json(exchange, 201, installed.issueToken());
        }
    }

    /** With the JDK alone, so that the service's library is not the judge of its own work. */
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
        JsonNode claims = Exchanges.JSON.readTree(base64.decode(parts[1]));
        long now = world.now().getEpochSecond();
        long left = claims.path("exp").asLong(0) - now;
        return Exchanges.JSON
                        .readTree(base64.decode(parts[0]))
                        .path("alg")
                        .asString("")
                        .equals("RS256")
                && claims.path("iss").asString("").equals(FakeApp.CLIENT_ID)
                && claims.path("iat").asLong(Long.MAX_VALUE) <= now
                && left > 0
                && left <= LONGEST_SECONDS;
    }
}

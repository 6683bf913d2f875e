package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.util.Base64;
import java.util.Optional;

/** Identifies the caller of a request by its token. */
record SandboxAuthenticator(FakeRateLimit userRateLimit, FakeApp app) {
    Optional<SandboxCaller> authenticate(HttpExchange exchange) {
        String token = tokenOf(exchange);
        if (token.equals(Sandbox.TOKEN)) {
            return Optional.of(new SandboxCaller(FakeAccount.TOKEN_OWNER, userRateLimit, null));
        }
        Optional<FakeApp.FakeInstallation> installation = app.findByToken(token);
        installation.ifPresent(FakeApp.FakeInstallation::waitWhileHanging);
        return installation.map(found -> new SandboxCaller(FakeApp.BOT, found.rateLimit(), found));
    }

    /** Git sends the token as a Basic password, and API clients send it as a bearer token. */
    static String tokenOf(HttpExchange exchange) {
        String header = HttpExchanges.header(exchange, "Authorization");
        boolean git = !exchange.getRequestURI().getPath().startsWith("/api/");
        if (git && header.startsWith("Basic ")) {
            return after("x-access-token:", new String(Base64.getDecoder().decode(after("Basic ", header)), UTF_8));
        }
        return git ? "" : after("Bearer ", header);
    }

    private static String after(String prefix, String text) {
        return text.startsWith(prefix) ? text.substring(prefix.length()) : "";
    }
}

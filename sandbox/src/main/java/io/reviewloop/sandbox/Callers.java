package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import java.util.Base64;
import java.util.Optional;

/** Tells who a request is from. */
record Callers(RateLimit usersLimit, FakeApp app) {
    Optional<Caller> of(HttpExchange exchange) {
        String token = tokenOf(exchange);
        return token.equals(Sandbox.TOKEN)
                ? Optional.of(new Caller(Account.TOKEN_OWNER, usersLimit, null))
                : app.holderOf(token).map(installed -> new Caller(FakeApp.BOT, installed.rateLimit(), installed));
    }

    /** Git sends it as a password, and the APIs as a bearer. */
    static String tokenOf(HttpExchange exchange) {
        String header = Exchanges.header(exchange, "Authorization");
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

package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Helpers that read HTTP requests and send responses. */
final class HttpExchanges {
    static final JsonMapper JSON = JsonMapper.builder().build();

    private HttpExchanges() {}

    static void sendJson(HttpExchange exchange, int status, Object body) throws IOException {
        send(exchange, status, "application/json; charset=utf-8", JSON.writeValueAsBytes(body));
    }

    static void sendError(HttpExchange exchange, int status, String message) throws IOException {
        sendJson(exchange, status, Map.of("message", message));
    }

    static void sendSecondaryLimit(HttpExchange exchange, int status) throws IOException {
        sendError(exchange, status, "You have exceeded a secondary rate limit.");
    }

    /** Empty if the request lacks the header. */
    static String header(HttpExchange exchange, String name) {
        return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    static void sendHtml(HttpExchange exchange, int status, String title) throws IOException {
        send(exchange, status, "text/html", ("<html><h1>" + title + "</h1></html>").getBytes(UTF_8));
    }

    static void send(HttpExchange exchange, int status, String type, byte[] body) throws IOException {
        try (exchange) {
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
            exchange.getResponseBody().write(body);
        }
    }

    /** The part of a list that a REST call asks for. */
    static <T> Stream<T> pageOf(HttpExchange exchange, List<T> all) {
        long size = Math.min(100, Integer.parseInt(parameter(exchange, "per_page", "30")));
        return all.stream()
                .skip(size * (Integer.parseInt(parameter(exchange, "page", "1")) - 1))
                .limit(size);
    }

    static String parameter(HttpExchange exchange, String name, String defaultValue) {
        Matcher found = Pattern.compile("(?:^|&)" + name + "=([^&]*)")
                .matcher(requireNonNullElse(exchange.getRequestURI().getQuery(), ""));
        return found.find() ? found.group(1) : defaultValue;
    }
}

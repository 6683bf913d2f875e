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

/** Answers to HTTP requests. */
final class Exchanges {
    static final JsonMapper JSON = JsonMapper.builder().build();

    private Exchanges() {}

    static void json(HttpExchange exchange, int status, Object body) throws IOException {
        send(exchange, status, "application/json; charset=utf-8", JSON.writeValueAsBytes(body));
    }

    static void refuse(HttpExchange exchange, int status, String message) throws IOException {
        json(exchange, status, Map.of("message", message));
    }

    static void secondaryLimit(HttpExchange exchange, int status) throws IOException {
        refuse(exchange, status, "You have exceeded a secondary rate limit.");
    }

    /** Empty if the request lacks it. */
    static String header(HttpExchange exchange, String name) {
        return requireNonNullElse(exchange.getRequestHeaders().getFirst(name), "");
    }

    static void page(HttpExchange exchange, int status, String title) throws IOException {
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

    static String parameter(HttpExchange exchange, String name, String otherwise) {
        Matcher found = Pattern.compile("(?:^|&)" + name + "=([^&]*)")
                .matcher(requireNonNullElse(exchange.getRequestURI().getQuery(), ""));
        return found.find() ? found.group(1) : otherwise;
    }
}

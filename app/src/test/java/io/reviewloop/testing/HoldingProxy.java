package io.reviewloop.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.reviewloop.sandbox.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/**
 * A proxy between the service and the fake servers. It can hold a chosen request, or its response, until the test
 * releases it.
 */
public final class HoldingProxy implements AutoCloseable {
    private static final Set<String> SKIPPED_HEADERS =
            Set.of("connection", "content-length", "expect", "host", "upgrade", "transfer-encoding", "date");

    public enum Moment {
        /** The request is held, and never reaches the server. */
        BEFORE,
        /** The request takes effect, and its response is held. */
        AFTER
    }

    /** Holds the first matching request, and no later one. */
    public static final class Hold {
        private final Predicate<String> request;
        private final Moment moment;
        private final CompletableFuture<Void> triggered = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();

        private Hold(Predicate<String> request, Moment moment) {
            this.request = request;
            this.moment = moment;
        }

        public boolean wasTriggered() {
            return triggered.isDone();
        }

        public void release() {
            released.complete(null);
        }

        private void hold() {
            triggered.complete(null);
            released.join();
        }
    }

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Hold> armed = new CopyOnWriteArrayList<>();
    private final List<Hold> all = new CopyOnWriteArrayList<>();

    /** Forwards requests under {@code /hook} to the receiver, and all others to the sandbox. */
    public HoldingProxy(Sandbox github, WebhookReceiver receiver) throws IOException {
        server.setExecutor(threads);
        server.createContext("/", exchange -> relay(exchange, github.url() + exchange.getRequestURI()));
        server.createContext("/hook", exchange -> relay(exchange, receiver.url()));
        server.start();
    }

    public String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    /**
     * Holds the next matching request. The {@code request} predicate receives the method, the path and the body,
     * separated by spaces.
     */
    public Hold hold(Moment moment, Predicate<String> request) {
        var held = new Hold(request, moment);
        armed.add(held);
        all.add(held);
        return held;
    }

    private void relay(HttpExchange exchange, String target) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            String request = "%s %s %s"
                    .formatted(exchange.getRequestMethod(), exchange.getRequestURI(), new String(body, UTF_8));
            Hold held = takeMatchingHold(request);
            if (held != null && held.moment == Moment.BEFORE) {
                held.hold();
                return;
            }
            HttpResponse<byte[]> answer = forward(exchange, target, body);
            if (held != null) {
                held.hold();
            }
            copy(answer.headers().map(), exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    private synchronized Hold takeMatchingHold(String request) {
        Hold held = armed.stream()
                .filter(each -> each.request.test(request))
                .findFirst()
                .orElse(null);
        armed.remove(held);
        return held;
    }

    private HttpResponse<byte[]> forward(HttpExchange exchange, String target, byte[] body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(target))
                .method(exchange.getRequestMethod(), HttpRequest.BodyPublishers.ofByteArray(body));
        copy(exchange.getRequestHeaders(), request::header);
        try {
            return client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private static void copy(Map<String, List<String>> headers, BiConsumer<String, String> to) {
        headers.forEach((name, values) -> {
            if (!SKIPPED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> to.accept(name, value));
            }
        });
    }

    @Override
    public void close() {
        all.forEach(Hold::release);
        server.stop(0);
        threads.shutdownNow();
    }
}

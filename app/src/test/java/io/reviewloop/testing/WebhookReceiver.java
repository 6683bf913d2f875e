package io.reviewloop.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Receives the service's notifications. It also acts as Slack and Teams. */
public final class WebhookReceiver implements AutoCloseable {
    public static final String SECRET = "webhook-secret";

    public record Received(String body, String signature, boolean accepted) {
        public JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }
    }

    private record ErrorResponse(int status, Map<String, String> headers, String body) {}

    private final HttpServer server;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Received> received = new CopyOnWriteArrayList<>();
    private final Queue<ErrorResponse> queuedErrors = new ConcurrentLinkedQueue<>();
    private volatile CompletableFuture<Void> responseGate = CompletableFuture.completedFuture(null);
    private volatile boolean up = true;

    public WebhookReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                answer(exchange);
            }
        });
        server.start();
    }

    private void answer(HttpExchange exchange) throws IOException {
        ErrorResponse errorResponse = up ? queuedErrors.poll() : new ErrorResponse(503, Map.of(), "down");
        received.add(new Received(
                new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                exchange.getRequestHeaders().getFirst("X-ReviewLoop-Signature"),
                errorResponse == null));
        responseGate.join();
        if (errorResponse == null) {
            exchange.sendResponseHeaders(204, -1);
        } else {
            errorResponse.headers().forEach(exchange.getResponseHeaders()::set);
            exchange.sendResponseHeaders(errorResponse.status(), 0);
            exchange.getResponseBody().write(errorResponse.body().getBytes(UTF_8));
        }
    }

    public String url() {
        return "http://localhost:" + server.getAddress().getPort() + "/hook";
    }

    public void failOnce(int status, Map<String, String> headers, String body) {
        queuedErrors.add(new ErrorResponse(status, headers, body));
    }

    /** Accepts requests, but responds to none until {@link #release}. */
    public void hang() {
        responseGate = new CompletableFuture<>();
    }

    public void release() {
        responseGate.complete(null);
    }

    public List<Received> all() {
        return List.copyOf(received);
    }

    public void reset() {
        received.clear();
        queuedErrors.clear();
    }

    @Override
    public void close() {
        release();
        server.stop(0);
        threads.shutdown();
    }

    public void setAvailable(boolean isUp) {
        up = isUp;
    }

    public List<Received> receivedFor(long loopId) {
        return received.stream()
                .filter(each -> each.json().at("/loop/id").asLong() == loopId)
                .toList();
    }
}

package io.reviewloop.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Where the service's notifications go. */
public final class WebhookReceiver {
    public static final String SECRET = "webhook-secret";

    public record Received(String body, String signature, boolean accepted) {
        public JsonNode json() {
            return JsonMapper.shared().readTree(body);
        }
    }

    private final HttpServer server;
    private final List<Received> received = new CopyOnWriteArrayList<>();
    private volatile boolean up = true;

    WebhookReceiver() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            try (exchange) {
                boolean accepted = up;
                received.add(new Received(
                        new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                        exchange.getRequestHeaders().getFirst("X-ReviewLoop-Signature"),
                        accepted));
                exchange.sendResponseHeaders(accepted ? 204 : 503, -1);
            }
        });
        server.start();
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort() + "/hook";
    }

    public void setUp(boolean isUp) {
        up = isUp;
    }

    public List<Received> about(long loopId) {
        return received.stream()
                .filter(each -> each.json().at("/loop/id").asLong() == loopId)
                .toList();
    }
}

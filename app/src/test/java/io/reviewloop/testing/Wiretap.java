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

/** A proxy between the service and the stand-ins, which can hold one chosen request, or its answer, for as long as a test likes. */
public final class Wiretap implements AutoCloseable {
    private static final Set<String> NOT_PASSED_ON =
            Set.of("connection", "content-length", "expect", "host", "upgrade", "transfer-encoding", "date");

    public enum Moment {
        /** The request never arrives. */
        BEFORE,
        /** It takes effect, and its answer is held. */
        AFTER
    }

    /** Springs once. */
    public static final class Trap {
        private final Predicate<String> request;
        private final Moment moment;
        private final CompletableFuture<Void> sprung = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();

        private Trap(Predicate<String> request, Moment moment) {
            this.request = request;
            this.moment = moment;
        }

        public boolean hasSprung() {
            return sprung.isDone();
        }

        public void release() {
            released.complete(null);
        }

        private void hold() {
            sprung.complete(null);
            released.join();
        }
    }

    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Trap> armed = new CopyOnWriteArrayList<>();
    private final List<Trap> all = new CopyOnWriteArrayList<>();

    /** What is sent to {@code /hook} and below goes to the receiver, and the rest to GitHub. */
    public Wiretap(Sandbox github, WebhookReceiver receiver) throws IOException {
        server.setExecutor(threads);
        server.createContext("/", exchange -> relay(exchange, github.url() + exchange.getRequestURI()));
        server.createContext("/hook", exchange -> relay(exchange, receiver.url()));
        server.start();
    }

    public String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    /** {@code request} is given the method, the path and the body, with spaces between. */
    public Trap hold(Moment moment, Predicate<String> request) {
        var trap = new Trap(request, moment);
        armed.add(trap);
        all.add(trap);
        return trap;
    }

    private void relay(HttpExchange exchange, String target) throws IOException {
        try (exchange) {
            byte[] body = exchange.getRequestBody().readAllBytes();
            String request = "%s %s %s"
                    .formatted(exchange.getRequestMethod(), exchange.getRequestURI(), new String(body, UTF_8));
            Trap trap = spring(request);
            if (trap != null && trap.moment == Moment.BEFORE) {
                trap.hold();
                return;
            }
            HttpResponse<byte[]> answer = forward(exchange, target, body);
            if (trap != null) {
                trap.hold();
            }
            copy(answer.headers().map(), exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(answer.statusCode(), answer.body().length == 0 ? -1 : answer.body().length);
            exchange.getResponseBody().write(answer.body());
        }
    }

    private synchronized Trap spring(String request) {
        Trap trap = armed.stream()
                .filter(each -> each.request.test(request))
                .findFirst()
                .orElse(null);
        armed.remove(trap);
        return trap;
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
            if (!NOT_PASSED_ON.contains(name.toLowerCase(Locale.ROOT))) {
                values.forEach(value -> to.accept(name, value));
            }
        });
    }

    @Override
    public void close() {
        all.forEach(Trap::release);
        server.stop(0);
        threads.shutdownNow();
    }
}

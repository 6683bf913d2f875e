package io.reviewloop.workspace.network;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.reviewloop.workspace.network.ConnectionRouter.Route;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves one client of the filter: reads its request, connects if the router allows it, and relays the bytes. */
final class ProxyConnection implements Closeable {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(15);
    private static final String ESTABLISHED = "HTTP/1.1 200 Connection established\r\n\r\n";

    private final SocketChannel client;
    private final Executor threads;
    private @Nullable SocketChannel server;

    ProxyConnection(SocketChannel client, Executor threads) {
        this.client = client;
        this.threads = threads;
    }

    /** {@code onDenial} returns the message for the client when a destination is denied. */
    void serve(ConnectionRouter router, Function<NetworkDestination, String> onDenial) throws IOException {
        ProxyRequest request = ProxyRequest.parse(ProxyRequest.readHead(Channels.newInputStream(client)))
                .orElse(null);
        if (request == null) {
            sendError(
                    "400 Bad Request",
                    "ReviewLoop's network filter takes CONNECT, and requests for http:// addresses.");
            return;
        }
        Route route = router.routeTo(request.destination(), request.isTunnel(), ConnectionRouter.ownAddresses());
        if (route instanceof Route.Direct direct) {
            serveDirectly(request, direct.addresses());
        } else if (route instanceof Route.ThroughProxy chained) {
            serveThroughProxy(request, chained);
        } else {
            sendError("403 Forbidden", onDenial.apply(request.destination()));
        }
    }

    private void serveDirectly(ProxyRequest request, List<InetAddress> addresses) throws IOException {
        SocketChannel target = connect(addresses, request.destination().port()).orElse(null);
        if (target == null) {
            sendError("502 Bad Gateway", "%s cannot be reached.".formatted(request.destination()));
            return;
        }
        if (request.isTunnel()) {
            client.write(US_ASCII.encode(ESTABLISHED));
        } else {
            target.write(ByteBuffer.wrap(request.headFor(request.path(), List.of())));
        }
        relay(target, Long.MAX_VALUE);
    }

    /** The upstream proxy must get exactly one request, because it would also serve a second, unchecked one. */
    private void serveThroughProxy(ProxyRequest request, Route.ThroughProxy route) throws IOException {
        if (request.bodyLength().isEmpty()) {
            sendError("411 Length Required", "Behind a proxy, a plain HTTP request needs one Content-Length.");
            return;
        }
        List<InetAddress> addresses = ConnectionRouter.lookUp(route.proxy().host());
        SocketChannel proxy = connect(addresses, route.proxy().port()).orElse(null);
        if (proxy == null) {
            sendError("502 Bad Gateway", "The service's proxy cannot be reached.");
            return;
        }
        List<String> credentials = route.proxy().authorization().map("Proxy-Authorization: "::concat).stream()
                .toList();
        if (!request.isTunnel()) {
            proxy.write(ByteBuffer.wrap(request.headFor("http://" + route.target() + request.path(), credentials)));
            relay(proxy, request.bodyLength().getAsLong());
            return;
        }
        proxy.write(ByteBuffer.wrap(request.headFor(route.target().toString(), credentials)));
        String status = ProxyRequest.readHead(Channels.newInputStream(proxy)).split("\r\n", 2)[0];
        if (status.matches("HTTP/1\\.[01] 2\\d\\d.*")) {
            client.write(US_ASCII.encode(ESTABLISHED));
            relay(proxy, Long.MAX_VALUE);
        } else {
            sendError("502 Bad Gateway", "The service's proxy answered: " + status);
        }
    }

    private Optional<SocketChannel> connect(List<InetAddress> addresses, int port) throws IOException {
        for (InetAddress address : addresses) {
            SocketChannel channel = openServer();
            try {
                channel.socket().connect(new InetSocketAddress(address, port), (int) CONNECT_TIMEOUT.toMillis());
                channel.socket().setTcpNoDelay(true);
                return Optional.of(channel);
            } catch (IOException unreachable) {
                channel.close();
            }
        }
        return Optional.empty();
    }

    private synchronized SocketChannel openServer() throws IOException {
        if (!client.isOpen()) {
            throw new IOException("The command has ended.");
        }
        server = SocketChannel.open();
        return server;
    }

    private void relay(SocketChannel target, long maxBytesToSend) {
        var sending = CompletableFuture.runAsync(() -> copy(client, target, maxBytesToSend), threads);
        copy(target, client, Long.MAX_VALUE);
        sending.join();
    }

    /** Copies up to {@code maxBytes} bytes. If the input ends before that, also closes the output. */
    private void copy(SocketChannel from, SocketChannel to, long maxBytes) {
        ByteBuffer buffer = ByteBuffer.allocate(32 * 1024);
        try {
            long left = maxBytes;
            while (left > 0) {
                if (from.read(buffer.clear().limit((int) Math.min(left, buffer.capacity()))) < 0) {
                    to.shutdownOutput();
                    return;
                }
                left -= to.write(buffer.flip());
            }
        } catch (IOException broken) {
            close();
        }
    }

    private void sendError(String status, String message) throws IOException {
        client.write(US_ASCII.encode(
                "HTTP/1.1 %s\r\nContent-Type: text/plain\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s\n"
                        .formatted(status, message.length() + 1, message)));
    }

    @Override
    public synchronized void close() {
        try (client) {
            if (server != null) {
                server.close();
            }
        } catch (IOException alreadyBroken) {
            // Both channels are unusable anyway.
        }
    }
}

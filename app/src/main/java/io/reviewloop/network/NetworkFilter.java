package io.reviewloop.network;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Proxies;
import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.springframework.util.FileSystemUtils;

/** The only way out of one command's network namespace: an HTTP proxy on a Unix socket, which applies a policy. */
public final class NetworkFilter implements Closeable {
    /** Each takes two of the service's threads and sockets. Further clients wait. */
    private static final int MOST_CONNECTIONS = 256;

    private static final int MOST_NAMED = 8;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "network-filter");
        thread.setDaemon(true);
        return thread;
    });

    private final Router router;
    private final NamespaceSetup setup;
    private final Path folder;
    private final ServerSocketChannel listener;
    private final Set<ProxyConnection> connections = ConcurrentHashMap.newKeySet();
    private final Semaphore slots = new Semaphore(MOST_CONNECTIONS);
    private final Set<Destination> refused = new LinkedHashSet<>();

    private NetworkFilter(Router router) throws IOException {
        this.router = router;
        this.setup = new NamespaceSetup(router.policy().configured(), router.companyProxies());
        // Not in the data folder, because a socket's path may have only about a hundred bytes.
        this.folder = Files.createTempDirectory("reviewloop-filter");
        this.listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    }

    public static NetworkFilter open(NetworkPolicy policy, Proxies proxies) throws IOException {
        return open(new Router(policy, proxies, Router::lookUp));
    }

    static NetworkFilter open(Router router) throws IOException {
        var filter = new NetworkFilter(router);
        try {
            filter.setup.writeInto(filter.folder);
            filter.listener.bind(UnixDomainSocketAddress.of(filter.folder.resolve(NamespaceSetup.SOCKET)), 1024);
        } catch (IOException e) {
            filter.close();
            throw e;
        }
        THREADS.execute(filter::accept);
        return filter;
    }

    /** To be shown at {@link NamespaceSetup#FOLDER}. Only the service's user may enter it. */
    public Path folder() {
        return folder;
    }

    public NamespaceSetup setup() {
        return setup;
    }

    /** One line that names what was refused, and the setting that allows it. */
    public synchronized Optional<String> refusals() {
        return refused.isEmpty() ? Optional.empty() : Optional.of(describe(List.copyOf(refused)));
    }

    private synchronized String recordRefusal(Destination destination) {
        if (refused.size() <= MOST_NAMED) {
            refused.add(destination);
        }
        return describe(List.of(destination));
    }

    private String describe(List<Destination> destinations) {
        return "ReviewLoop refused to connect to a host that is not in %s: %s%s."
                .formatted(
                        router.policy().setting(),
                        destinations.stream()
                                .limit(MOST_NAMED)
                                .map(Destination::toString)
                                .collect(joining(", ")),
                        destinations.size() > MOST_NAMED ? " and others" : "");
    }

    private void accept() {
        try {
            while (listener.isOpen()) {
                slots.acquireUninterruptibly();
                var connection = new ProxyConnection(listener.accept(), THREADS);
                connections.add(connection);
                THREADS.execute(() -> serve(connection));
            }
        } catch (IOException closed) {
            // The command has ended.
        }
    }

    private void serve(ProxyConnection connection) {
        try (connection) {
            if (listener.isOpen()) {
                connection.serve(router, this::recordRefusal);
            }
        } catch (IOException broken) {
            // The client sees its connection close.
        } finally {
            connections.remove(connection);
            slots.release();
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        connections.forEach(ProxyConnection::close);
        FileSystemUtils.deleteRecursively(folder);
    }
}

package io.reviewloop.workspace.network;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.http.ProxyEnvironment;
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

/** An HTTP proxy on a Unix socket that applies a network policy. It is the only way out of a network namespace. */
public final class NetworkFilter implements Closeable {
    /** Each connection takes two of the service's threads and sockets. Further clients wait. */
    private static final int MAX_CONNECTIONS = 256;

    private static final int MAX_LISTED_DESTINATIONS = 8;
    private static final ExecutorService THREADS = Executors.newCachedThreadPool(work -> {
        var thread = new Thread(work, "network-filter");
        thread.setDaemon(true);
        return thread;
    });

    private final ConnectionRouter router;
    private final NetworkNamespaceSetup setup;
    private final Path folder;
    private final ServerSocketChannel listener;
    private final Set<ProxyConnection> connections = ConcurrentHashMap.newKeySet();
    private final Semaphore slots = new Semaphore(MAX_CONNECTIONS);
    private final Set<NetworkDestination> deniedDestinations = new LinkedHashSet<>();

    private NetworkFilter(ConnectionRouter router) throws IOException {
        this.router = router;
        this.setup = new NetworkNamespaceSetup(router.policy().configured(), router.upstreamProxies());
        // Not in the data folder, because a socket's path may have only about a hundred bytes.
        this.folder =
                Files.createTempDirectory(folderPrefix(ProcessHandle.current().pid()));
        this.listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    }

    /** How the temporary folders of this process's filters begin, so that they can be found after it was killed. */
    public static String folderPrefix(long pid) {
        return "reviewloop-filter-%d-".formatted(pid);
    }

    public static NetworkFilter open(NetworkPolicy policy, ProxyEnvironment proxies) throws IOException {
        return open(new ConnectionRouter(policy, proxies, ConnectionRouter::lookUp));
    }

    static NetworkFilter open(ConnectionRouter router) throws IOException {
        var filter = new NetworkFilter(router);
        try {
            filter.setup.writeInto(filter.folder);
            filter.listener.bind(UnixDomainSocketAddress.of(filter.folder.resolve(NetworkNamespaceSetup.SOCKET)), 1024);
        } catch (IOException e) {
            filter.close();
            throw e;
        }
        THREADS.execute(filter::accept);
        return filter;
    }

    /** The folder to mount at {@link NetworkNamespaceSetup#FOLDER}. Only the service's user may enter it. */
    public Path folder() {
        return folder;
    }

    public NetworkNamespaceSetup setup() {
        return setup;
    }

    /** One line that names the denied destinations, and the setting that would allow them. */
    public synchronized Optional<String> describeDenials() {
        return deniedDestinations.isEmpty() ? Optional.empty() : Optional.of(describe(List.copyOf(deniedDestinations)));
    }

    private synchronized String recordDenial(NetworkDestination destination) {
        if (deniedDestinations.size() <= MAX_LISTED_DESTINATIONS) {
            deniedDestinations.add(destination);
        }
        return describe(List.of(destination));
    }

    private String describe(List<NetworkDestination> destinations) {
        String listed = destinations.stream()
                .limit(MAX_LISTED_DESTINATIONS)
                .map(NetworkDestination::toString)
                .collect(joining(", "));
        String more = destinations.size() > MAX_LISTED_DESTINATIONS ? " and others" : "";
        return "ReviewLoop refused to connect to a host that is not in %s: %s%s."
                .formatted(router.policy().setting(), listed, more);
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
                connection.serve(router, this::recordDenial);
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

package io.reviewloop.ui.cli;

import io.reviewloop.platform.http.HttpClientFactory;
import java.net.URI;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import org.springframework.util.function.SingletonSupplier;

/** The clients with which commands call a service. They follow no redirects, so a token goes only to its address. */
public final class ServiceHttpClients {
    /** A client's threads join the group of the thread that builds it. */
    private static final ThreadGroup THREADS = new ThreadGroup("service-clients");

    private static final Supplier<HttpClient> SECURE = lazy(ServiceHttpClients::builder);

    /** Java's default would read the trusted certificates, which adds an eighth to a command's time. */
    private static final Supplier<HttpClient> PLAIN = lazy(() -> builder().sslContext(trustingNobody()));

    private ServiceHttpClients() {}

    static HttpClient forAddress(URI uri) {
        return uri.getScheme().equals("http") ? PLAIN.get() : SECURE.get();
    }

    /** Loads the usual client and the JSON library on a second thread, while the first reads the arguments. */
    public static void prepare() {
        new Thread(() -> {
                    var unused = PLAIN.get();
                    var unusedTree = JsonTrees.read("{}");
                })
                .start();
    }

    /**
     * Call this when the command has ended. An exiting JVM waits 300 ms for a thread that is in a system call, as an
     * idle client's is, and Java 17 cannot close a client.
     */
    public static void stop() {
        THREADS.interrupt();
    }

    private static HttpClient.Builder builder() {
        return HttpClientFactory.ofProcess().builder(Duration.ofSeconds(5));
    }

    private static SSLContext trustingNobody() {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, new TrustManager[0], null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    private static Supplier<HttpClient> lazy(Supplier<HttpClient.Builder> builder) {
        return SingletonSupplier.of(() -> CompletableFuture.supplyAsync(
                        () -> builder.get().build(), task -> new Thread(THREADS, task).start())
                .join());
    }
}

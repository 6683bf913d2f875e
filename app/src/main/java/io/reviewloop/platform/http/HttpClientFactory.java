package io.reviewloop.platform.http;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.util.function.SingletonSupplier;

/** Creates HTTP clients that use the proxies named in environment variables. The clients follow no redirects. */
public final class HttpClientFactory {
    private static final HttpClientFactory OF_PROCESS = new HttpClientFactory(System.getenv());

    /** Without a pool, Spring starts a thread to write each request's body. */
    private static final Executor BODY_WRITERS = Executors.newCachedThreadPool(BasicThreadFactory.builder()
            .namingPattern("http-body-%d")
            .daemon(true)
            .build());

    private final Supplier<ProxyEnvironment> proxies;

    /** The variables are parsed on first use, so a malformed one does not break calls to a loopback address. */
    public HttpClientFactory(Map<String, String> environment) {
        this.proxies = SingletonSupplier.of(() -> ProxyEnvironment.from(environment));
    }

    /** By default Java drops Basic credentials from a CONNECT. Call this before any request, as it is read once. */
    public static void allowProxyCredentials() {
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    /** With fewer than three cores, Java's common pool is off, and its HTTP client starts a thread for each response. */
    public static void poolResponseThreads() {
        if (Runtime.getRuntime().availableProcessors() < 3) {
            System.getProperties().putIfAbsent("java.util.concurrent.ForkJoinPool.common.parallelism", "2");
        }
    }

    public static HttpClientFactory ofProcess() {
        return OF_PROCESS;
    }

    /** Throws a {@code Problem} if a variable is malformed. */
    public ProxyEnvironment proxies() {
        return proxies.get();
    }

    /** The caller must add the {@link #proxyAuthorization} header to each request of this client. */
    public HttpClient.Builder builder(Duration connectTimeout) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(connectTimeout)
                .proxy(new EnvironmentProxySelector());
    }

    /** Builds the client at its first use, because that reads the trusted certificates, which would slow the start. */
    public Supplier<HttpClient> lazyClient(Duration connectTimeout) {
        return SingletonSupplier.of(() -> builder(connectTimeout).build());
    }

    /** For Spring's clients. {@code client} comes from {@link #lazyClient}. */
    public ClientHttpRequestFactory requestFactory(Supplier<HttpClient> client, Duration readTimeout) {
        return (uri, method) -> {
            var requests = new JdkClientHttpRequestFactory(client.get(), BODY_WRITERS);
            requests.setReadTimeout(readTimeout);
            ClientHttpRequest request = requests.createRequest(uri, method);
            proxyAuthorization(uri)
                    .ifPresent(value -> request.getHeaders().set(HttpHeaders.PROXY_AUTHORIZATION, value));
            return request;
        };
    }

    public ClientHttpRequestFactory requestFactory(Duration connectTimeout, Duration readTimeout) {
        return requestFactory(lazyClient(connectTimeout), readTimeout);
    }

    /**
     * Java sends this header to the proxy only, never through the tunnel. An {@code Authenticator} cannot be used in its
     * place: with one, Java drops our own Authorization header, and turns GitHub's 401 into an I/O error.
     */
    public Optional<String> proxyAuthorization(URI uri) {
        return proxyFor(uri).flatMap(ProxyEnvironment.Server::authorization);
    }

    public Optional<ProxyEnvironment.Server> proxyFor(URI uri) {
        int defaultPort = isSecure(uri) ? 443 : 80;
        return isLocal(uri)
                ? Optional.empty()
                : proxies().serverFor(isSecure(uri), uri.getHost(), uri.getPort() < 0 ? defaultPort : uri.getPort());
    }

    private static boolean isLocal(URI uri) {
        return uri.getHost() == null || ProxyEnvironment.isLoopback(uri.getHost());
    }

    private static boolean isSecure(URI uri) {
        return "https".equalsIgnoreCase(uri.getScheme());
    }

    private final class EnvironmentProxySelector extends ProxySelector {
        @Override
        public List<Proxy> select(URI uri) {
            if (!isLocal(uri) && proxies().server(isSecure(uri)).isEmpty()) {
                // Java's own https.proxyHost and http.proxyHost apply if no environment variable sets a proxy.
                return ProxySelector.getDefault().select(uri);
            }
            return List.of(proxyFor(uri)
                    .map(server -> new Proxy(
                            Proxy.Type.HTTP, InetSocketAddress.createUnresolved(server.host(), server.port())))
                    .orElse(Proxy.NO_PROXY));
        }

        @Override
        public void connectFailed(URI uri, SocketAddress proxy, IOException failure) {
            // There is no other proxy to try, and the caller gets the failure.
        }
    }
}

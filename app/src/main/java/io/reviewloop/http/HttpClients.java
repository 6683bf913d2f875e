package io.reviewloop.http;

import io.reviewloop.model.Proxies;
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
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.ClientHttpRequest;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.util.function.SingletonSupplier;

/** Makes HTTP clients that use the proxies of an environment. They follow no redirect. */
public final class HttpClients {
    private static final HttpClients OF_PROCESS = new HttpClients(System.getenv());

    private final Supplier<Proxies> proxies;

    /** The variables are read when they are first needed, so a malformed one does not stop a call to the loopback. */
    public HttpClients(Map<String, String> environment) {
        this.proxies = SingletonSupplier.of(() -> Proxies.from(environment));
    }

    /** By default Java drops Basic credentials from a CONNECT. It reads this once, so call it before any request is built. */
    public static void allowProxyCredentials() {
        System.getProperties().putIfAbsent("jdk.http.auth.tunneling.disabledSchemes", "");
    }

    public static HttpClients ofProcess() {
        return OF_PROCESS;
    }

    /** Throws a {@code Problem} if a variable is malformed. */
    public Proxies proxies() {
        return proxies.get();
    }

    /** Each request of this client needs its {@link #proxyAuthorization}. */
    public HttpClient.Builder builder(Duration connectTimeout) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(connectTimeout)
                .proxy(new Selector());
    }

    /** For Spring's clients. {@code client} comes from {@link #builder}. */
    public ClientHttpRequestFactory requests(HttpClient client, Duration readTimeout) {
        var requests = new JdkClientHttpRequestFactory(client);
        requests.setReadTimeout(readTimeout);
        return (uri, method) -> {
            ClientHttpRequest request = requests.createRequest(uri, method);
            proxyAuthorization(uri)
                    .ifPresent(value -> request.getHeaders().set(HttpHeaders.PROXY_AUTHORIZATION, value));
            return request;
        };
    }

    public ClientHttpRequestFactory requests(Duration connectTimeout, Duration readTimeout) {
        return requests(builder(connectTimeout).build(), readTimeout);
    }

    /**
     * Java sends this header to the proxy only, never through the tunnel. An {@code Authenticator} cannot be used in its
     * place: with one, Java drops our own Authorization header, and turns GitHub's 401 into an I/O error.
     */
    public Optional<String> proxyAuthorization(URI uri) {
        return proxyFor(uri).flatMap(Proxies.Server::authorization);
    }

    public Optional<Proxies.Server> proxyFor(URI uri) {
        int usualPort = isSecure(uri) ? 443 : 80;
        return isLocal(uri)
                ? Optional.empty()
                : proxies().serverFor(isSecure(uri), uri.getHost(), uri.getPort() < 0 ? usualPort : uri.getPort());
    }

    private static boolean isLocal(URI uri) {
        return uri.getHost() == null || Proxies.isLoopback(uri.getHost());
    }

    private static boolean isSecure(URI uri) {
        return "https".equalsIgnoreCase(uri.getScheme());
    }

    private final class Selector extends ProxySelector {
        @Override
        public List<Proxy> select(URI uri) {
            if (!isLocal(uri) && !proxies().isSet(isSecure(uri))) {
                // Java's own https.proxyHost and http.proxyHost apply where no variable does.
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

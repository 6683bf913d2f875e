package io.reviewloop.cli;

import io.reviewloop.http.HttpClients;
import io.reviewloop.model.Problem;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/** The JDK's client, without two delays that matter to a process that lives for a second. */
final class Http implements AutoCloseable {
    private final ThreadGroup threads = new ThreadGroup("http");
    private final HttpClient client;

    /** It follows no redirect, so the token goes only where it is sent. */
    Http(boolean secure) {
        HttpClient.Builder builder = HttpClients.ofProcess().builder(Duration.ofSeconds(5));
        if (!secure) {
            // Otherwise it loads the ciphers and the trust store, even for plain HTTP.
            builder.sslContext(new NoTls()).sslParameters(new SSLParameters());
        }
        // Its selector thread joins the group of the thread that builds it.
        client = CompletableFuture.supplyAsync(builder::build, build -> new Thread(threads, build).start())
                .join();
    }

    /** Throws a {@link Failure} if no answer comes. */
    HttpResponse<String> send(Endpoint endpoint, HttpRequest request) {
        try {
            return client.send(withProxyCredentials(request), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw unanswered(endpoint, e);
        } catch (InterruptedException e) {
            throw Failure.interrupted();
        } catch (Problem malformedProxy) {
            throw new Failure(String.valueOf(malformedProxy.getMessage()));
        }
    }

    private static HttpRequest withProxyCredentials(HttpRequest request) {
        return HttpClients.ofProcess()
                .proxyAuthorization(request.uri())
                .map(value -> HttpRequest.newBuilder(request, (name, kept) -> true)
                        .header("Proxy-Authorization", value)
                        .build())
                .orElse(request);
    }

    private static Failure unanswered(Endpoint endpoint, IOException e) {
        if (e instanceof ConnectException || e instanceof HttpConnectTimeoutException) {
            return Failure.outage("No service answers at %s. %s"
                    .formatted(
                            endpoint,
                            endpoint.local()
                                    ? "Start it with `reviewloop serve`."
                                    : "Check REVIEWLOOP_URL, and that the service is running."));
        }
        return Failure.outage(
                "The call to %s failed (%s). Check the address and the service's log. `reviewloop list` shows whether a change took effect."
                        .formatted(endpoint, e instanceof HttpTimeoutException ? "no answer in time" : e));
    }

    /** Java 17's client cannot be closed, and the JVM waits 300 ms at exit for a selector that is still listening. */
    @Override
    public void close() {
        threads.interrupt();
    }

    private static final class NoTls extends SSLContext {
        NoTls() {
            super(null, null, "none");
        }
    }
}

package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.HttpClientFactory;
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

/**
 * Wraps the JDK's HTTP client to avoid two delays, at start and at exit, that matter in a process that runs for a
 * second.
 */
final class CliHttpClient implements AutoCloseable {
    private final ThreadGroup threads = new ThreadGroup("http");
    private final HttpClient client;

    /** The client follows no redirects, so the token goes only to the given address. */
    CliHttpClient(boolean secure) {
        HttpClient.Builder builder = HttpClientFactory.ofProcess().builder(Duration.ofSeconds(5));
        if (!secure) {
            // Otherwise the JDK loads the ciphers and the trust store, even for plain HTTP.
            builder.sslContext(new NoTls()).sslParameters(new SSLParameters());
        }
        // The client's selector thread joins the thread group of the thread that builds the client.
        client = CompletableFuture.supplyAsync(builder::build, build -> new Thread(threads, build).start())
                .join();
    }

    /** Throws a {@link CommandException} if there is no response. */
    HttpResponse<String> send(ServiceEndpoint endpoint, HttpRequest request) {
        try {
            return client.send(withProxyCredentials(request), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw toException(endpoint, e);
        } catch (InterruptedException e) {
            throw CommandException.interrupted();
        } catch (Problem malformedProxy) {
            throw new CommandException(String.valueOf(malformedProxy.getMessage()));
        }
    }

    private static HttpRequest withProxyCredentials(HttpRequest request) {
        return HttpClientFactory.ofProcess()
                .proxyAuthorization(request.uri())
                .map(value -> HttpRequest.newBuilder(request, (name, kept) -> true)
                        .header("Proxy-Authorization", value)
                        .build())
                .orElse(request);
    }

    private static CommandException toException(ServiceEndpoint endpoint, IOException e) {
        if (e instanceof ConnectException || e instanceof HttpConnectTimeoutException) {
            return CommandException.outage("No service answers at %s. %s"
                    .formatted(
                            endpoint,
                            endpoint.local()
                                    ? "Start it with `reviewloop serve`."
                                    : "Check REVIEWLOOP_URL, and that the service is running."));
        }
        return CommandException.outage(
                "The call to %s failed (%s). Check the address and the service's log. `reviewloop list` shows whether a change took effect."
                        .formatted(endpoint, e instanceof HttpTimeoutException ? "no answer in time" : e));
    }

    /**
     * Interrupts the selector thread. Java 17's client cannot be closed, and at exit the JVM waits 300 ms for a
     * selector that is still listening.
     */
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

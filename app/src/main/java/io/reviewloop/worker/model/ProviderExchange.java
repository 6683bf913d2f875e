package io.reviewloop.worker.model;

import dev.langchain4j.http.client.HttpClient;
import dev.langchain4j.http.client.HttpClientBuilder;
import dev.langchain4j.http.client.HttpRequest;
import dev.langchain4j.http.client.SuccessfulHttpResponse;
import dev.langchain4j.http.client.sse.ServerSentEventListener;
import dev.langchain4j.http.client.sse.ServerSentEventParser;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.messages.ConnectionFailureText;
import java.net.URI;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Sends one request for LangChain4j, and keeps what came of it. LangChain4j's own client ignores the proxy variables,
 * and drops the headers of an error, among them {@code Retry-After}.
 */
final class ProviderExchange implements HttpClient, HttpClientBuilder {
    sealed interface Outcome {}

    record Response(int status, java.net.http.HttpHeaders headers, String body, int requestLength) implements Outcome {}

    record Unreachable(String cause) implements Outcome {}

    record TimedOut() implements Outcome {}

    record Interrupted() implements Outcome {}

    private final HttpClientFactory factory;
    private final java.net.http.HttpClient client;
    private final Duration timeout;
    private @Nullable Outcome outcome;

    ProviderExchange(HttpClientFactory factory, java.net.http.HttpClient client, Duration timeout) {
        this.factory = factory;
        this.client = client;
        this.timeout = timeout;
    }

    /** Returns empty if no request was sent. */
    Optional<Outcome> outcome() {
        return Optional.ofNullable(outcome);
    }

    @Override
    public SuccessfulHttpResponse execute(HttpRequest request) {
        outcome = send(request);
        if (outcome instanceof Response response && response.status() == 200) {
            return SuccessfulHttpResponse.builder()
                    .statusCode(200)
                    .headers(response.headers().map())
                    .body(response.body())
                    .build();
        }
        throw new IllegalStateException("The provider sent no message");
    }

    @Override
    public void execute(HttpRequest request, ServerSentEventParser parser, ServerSentEventListener listener) {
        throw new UnsupportedOperationException("The model worker does not stream");
    }

    private Outcome send(HttpRequest request) {
        URI uri = URI.create(request.url());
        var builder = java.net.http.HttpRequest.newBuilder(uri)
                .POST(java.net.http.HttpRequest.BodyPublishers.ofString(request.body()));
        request.headers().forEach((name, values) -> values.forEach(value -> builder.header(name, value)));
        factory.proxyAuthorization(uri).ifPresent(value -> builder.header("Proxy-Authorization", value));
        // A request's own timeout ends with the response's headers, so it would not cover a body that stalls.
        var pending = client.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofString());
        try {
            HttpResponse<String> response = pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Response(
                    response.statusCode(),
                    response.headers(),
                    response.body(),
                    request.body().length());
        } catch (ExecutionException e) {
            return new Unreachable(ConnectionFailureText.describe(e));
        } catch (TimeoutException e) {
            return new TimedOut();
        } catch (InterruptedException e) {
            return new Interrupted();
        } finally {
            pending.cancel(true);
        }
    }

    @Override
    public HttpClient build() {
        return this;
    }

    @Override
    public Duration connectTimeout() {
        return timeout;
    }

    /** LangChain4j sets its default timeouts here, which the task's own time limit replaces. */
    @Override
    public HttpClientBuilder connectTimeout(Duration ignored) {
        return this;
    }

    @Override
    public Duration readTimeout() {
        return timeout;
    }

    @Override
    public HttpClientBuilder readTimeout(Duration ignored) {
        return this;
    }
}

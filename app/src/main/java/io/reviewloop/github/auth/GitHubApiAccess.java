package io.reviewloop.github.auth;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.client.GitHubException.Kind;
import io.reviewloop.github.client.GitHubHost;
import io.reviewloop.github.ratelimit.RateLimitTracker;
import io.reviewloop.github.ratelimit.WriteDeadline;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.messages.TextFormat;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.http.converter.ByteArrayHttpMessageConverter;
import org.springframework.web.client.RestClient;

/** What the GraphQL and REST clients share: the token, its rate limit, and the handling of their errors. */
public record GitHubApiAccess(GitHubHost host, BearerTokenSource bearer, RateLimitTracker rateLimit) {
    private static final Duration INITIAL_RETRY_DELAY = Duration.ofMillis(250);
    private static final Supplier<HttpClient> CLIENT =
            HttpClientFactory.ofProcess().lazyClient(Duration.ofSeconds(10));

    public RestClient.Builder authenticatedClient() {
        return anonymousClient().requestInterceptor(this::sendAuthenticated);
    }

    /** A request that got a 401 had no effect, so it is retried once if there is a newer token. */
    private ClientHttpResponse sendAuthenticated(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        String rejected = null;
        for (int attempt = 0; attempt < 2; attempt++) {
            String token = bearer.token();
            if (!token.equals(rejected)) {
                ClientHttpResponse response = sendWithToken(token, request, body, execution);
                if (response.getStatusCode().value() != 401) {
                    return response;
                }
                response.close();
            }
            bearer.invalidate(token);
            rejected = token;
        }
        throw new GitHubException(Kind.UNAUTHORIZED, bearer.unauthorizedMessage());
    }

    /** Retries a 401 while the token is new. It may not have reached all servers, and neither would a newer one. */
    private ClientHttpResponse sendWithToken(
            String token, HttpRequest request, byte[] body, ClientHttpRequestExecution execution) throws IOException {
        request.getHeaders().setBearerAuth(token);
        for (int retries = 0; ; retries++) {
            boolean isNew = bearer.isNewlyIssued(token);
            ClientHttpResponse response = execution.execute(request, body);
            if (response.getStatusCode().value() != 401 || !isNew) {
                return response;
            }
            response.close();
            try {
                Thread.sleep(INITIAL_RETRY_DELAY.toMillis() << Math.min(retries, 3));
            } catch (InterruptedException e) {
                throw new CancellationException("Interrupted while waiting for GitHub to accept a new token");
            }
        }
    }

    /** The client converts only byte arrays unless the caller adds more, as Spring's other converters are slow to create. */
    public RestClient.Builder anonymousClient() {
        return RestClient.builder()
                .configureMessageConverters(converters ->
                        converters.disableDefaults().addCustomConverter(new ByteArrayHttpMessageConverter()))
                .requestFactory(createRequestFactory())
                .defaultHeader("User-Agent", "ReviewLoop");
    }

    public WriteDeadline startDeadline() {
        return new WriteDeadline(rateLimit.clock(), host.timeout());
    }

    public ClientHttpRequestFactory createRequestFactory() {
        return HttpClientFactory.ofProcess().requestFactory(CLIENT, host.timeout());
    }

    public void throwIfLimitedOrSuspended(int status, HttpHeaders headers, String body) {
        if (status == 429 || (status == 403 && (RateLimitTracker.advisesWaiting(headers) || mentionsRateLimit(body)))) {
            throw rateLimit.recordLimit(headers);
        }
        if (status == 403 && body.contains("installation has been suspended")) {
            throw new GitHubException(Kind.UNAUTHORIZED, InstallationTokenSource.SUSPENDED);
        }
    }

    public static boolean mentionsRateLimit(String text) {
        return text.contains("rate limit") || text.contains("submitted too quickly");
    }

    public static GitHubException forbidden(String message, String remedy) {
        return new GitHubException(
                Kind.FORBIDDEN,
                "GitHub rejected the call for this token: %s %s".formatted(TextFormat.asSentence(message), remedy));
    }

    public static GitHubException unavailable(URI api, String cause) {
        return new GitHubException(
                Kind.UNAVAILABLE,
                "GitHub sent no usable response from %s (%s). If this continues, check the network and reviewloop.github.url."
                        .formatted(api, TextFormat.truncate(cause, 200)));
    }
}

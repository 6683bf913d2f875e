package io.reviewloop.github;

import io.reviewloop.github.GitHubException.Kind;
import io.reviewloop.http.HttpClients;
import io.reviewloop.model.Prose;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpRequest;
import org.springframework.http.client.ClientHttpRequestExecution;
import org.springframework.http.client.ClientHttpRequestFactory;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.RestClient;

/** What GraphQL and REST share: the token, its budget, and the failures that concern those two. */
record Access(GitHubHost host, Bearer bearer, Budget budget) {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(250);
    private static final HttpClient CLIENT =
            HttpClients.ofProcess().builder(Duration.ofSeconds(10)).build();

    RestClient.Builder http() {
        return anonymous().requestInterceptor(this::authorised);
    }

    /** A 401 had no effect, so the call is made once more if there is a newer token. */
    private ClientHttpResponse authorised(HttpRequest request, byte[] body, ClientHttpRequestExecution execution)
            throws IOException {
        String token = bearer.token();
        ClientHttpResponse response = sendWith(token, request, body, execution);
        if (response.getStatusCode().value() != 401) {
            return response;
        }
        response.close();
        bearer.forget(token);
        String renewed = bearer.token();
        if (!renewed.equals(token)) {
            response = sendWith(renewed, request, body, execution);
            if (response.getStatusCode().value() != 401) {
                return response;
            }
            response.close();
        }
        bearer.forget(renewed);
        throw new GitHubException(Kind.UNAUTHORIZED, bearer.whenRejected());
    }

    /** A token that GitHub may not know everywhere yet is tried again, since a newer one would fare no better. */
    private ClientHttpResponse sendWith(
            String token, HttpRequest request, byte[] body, ClientHttpRequestExecution execution) throws IOException {
        request.getHeaders().setBearerAuth(token);
        for (int retries = 0; ; retries++) {
            boolean isNew = bearer.isNew(token);
            ClientHttpResponse response = execution.execute(request, body);
            if (response.getStatusCode().value() != 401 || !isNew) {
                return response;
            }
            response.close();
            try {
                Thread.sleep(FIRST_PAUSE.toMillis() << Math.min(retries, 3));
            } catch (InterruptedException e) {
                throw new CancellationException("Interrupted while waiting for GitHub to accept a new token");
            }
        }
    }

    RestClient.Builder anonymous() {
        return RestClient.builder().requestFactory(requests()).defaultHeader("User-Agent", "ReviewLoop");
    }

    WriteDeadline startDeadline() {
        return new WriteDeadline(budget.clock(), host.timeout());
    }

    ClientHttpRequestFactory requests() {
        return HttpClients.ofProcess().requests(CLIENT, host.timeout());
    }

    /** Throws if the answer tells the token to wait, or that it is suspended. */
    void checkToken(int status, HttpHeaders headers, String body) {
        if (status == 429 || (status == 403 && (Budget.advisesWaiting(headers) || namesRateLimit(body)))) {
            throw budget.limited(headers);
        }
        if (status == 403 && body.contains("installation has been suspended")) {
            throw new GitHubException(Kind.UNAUTHORIZED, InstallationToken.SUSPENDED);
        }
    }

    static boolean namesRateLimit(String text) {
        return text.contains("rate limit") || text.contains("submitted too quickly");
    }

    static GitHubException forbidden(String message, String remedy) {
        return new GitHubException(
                Kind.FORBIDDEN, "GitHub refused the token: %s %s".formatted(Prose.sentence(message), remedy));
    }

    static GitHubException unavailable(URI api, String cause) {
        return new GitHubException(
                Kind.UNAVAILABLE,
                "GitHub gave no usable answer at %s (%s). If this lasts, check the network and reviewloop.github.url."
                        .formatted(api, Prose.clip(cause, 200)));
    }
}

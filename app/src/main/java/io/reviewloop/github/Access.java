package io.reviewloop.github;

import io.reviewloop.github.GitHubException.Kind;
import io.reviewloop.model.Prose;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import org.springframework.http.HttpHeaders;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;

/** What GraphQL and REST share: the token, its budget, and the failures that concern those two. */
record Access(GitHubHost host, Credential credential, Budget budget) {
    RestClient.Builder http() {
        return anonymous().requestInterceptor((request, body, execution) -> {
            request.getHeaders().setBearerAuth(credential.token());
            return execution.execute(request, body);
        });
    }

    RestClient.Builder anonymous() {
        var requests = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(Duration.ofSeconds(10))
                .build());
        requests.setReadTimeout(host.timeout());
        return RestClient.builder().requestFactory(requests).defaultHeader("User-Agent", "ReviewLoop");
    }

    /** Throws if the answer turns the token down, or tells it to wait. */
    void checkToken(int status, HttpHeaders headers, String body) {
        if (status == 401) {
            credential.forget();
            throw new GitHubException(
                    Kind.UNAUTHORIZED,
                    "GitHub rejected the token (401): it is wrong, expired or revoked. Set GITHUB_TOKEN to a valid token for %s, and restart."
                            .formatted(host.web().getAuthority()));
        }
        if (status == 429 || (status == 403 && (Budget.advisesWaiting(headers) || namesRateLimit(body)))) {
            throw budget.limited(headers);
        }
    }

    static boolean namesRateLimit(String text) {
        return text.contains("rate limit") || text.contains("submitted too quickly");
    }

    static GitHubException unavailable(URI api, String cause) {
        return new GitHubException(
                Kind.UNAVAILABLE,
                "GitHub gave no usable answer at %s (%s). If this lasts, check the network and reviewloop.github.url."
                        .formatted(api, Prose.clip(cause, 200)));
    }
}

package io.reviewloop.github.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.auth.UserTokenSource;
import io.reviewloop.github.ratelimit.InMemoryRateLimitStore;
import io.reviewloop.github.ratelimit.RateLimitTracker;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.TestGitHubClients;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests REST responses that GitHub documents and the sandbox does not give. */
class GitHubRestClientTest {
    private static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);
    private static final String JOB = "https://github.example.invalid/harbour/ferry/actions/runs/1/job/2";

    private HttpServer server;

    private GitHubApiAccess answering(int status, String message) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = "{\"message\": \"%s\"}".formatted(message).getBytes(UTF_8);
            exchange.sendResponseHeaders(status, body.length);
            try (exchange) {
                exchange.getResponseBody().write(body);
            }
        });
        server.start();
        var host = new GitHubHost(
                URI.create("http://127.0.0.1:" + server.getAddress().getPort()));
        return new GitHubApiAccess(
                host,
                new UserTokenSource(TestGitHubClients.token("a-token"), host, false),
                new RateLimitTracker("token", new InMemoryRateLimitStore(), new TestClock()));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource({
        "You have exceeded a secondary rate limit., RATE_LIMITED",
        "This installation has been suspended, UNAUTHORIZED"
    })
    void a403ForAJobLogIsClassifiedByItsBody(String message, GitHubException.Kind kind) throws IOException {
        var logs = new ActionsJobLogReader(answering(403, message));

        assertThatThrownBy(() -> logs.readLog(JOB, REF)).extracting("kind").isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource({"403, Resource not accessible by integration", "410, Gone", "502, Bad Gateway"})
    void anUnavailableLogIsSkipped(int status, String message) throws IOException {
        assertThat(new ActionsJobLogReader(answering(status, message)).readLog(JOB, REF))
                .isEmpty();
    }
}

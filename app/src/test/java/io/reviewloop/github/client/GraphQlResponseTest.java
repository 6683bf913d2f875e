package io.reviewloop.github.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.testing.TestGitHubClients;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Clock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests bodies that the sandbox never sends, but a proxy or a failing server might. */
class GraphQlResponseTest {
    private HttpServer server;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
    }

    @AfterEach
    void stopServer() {
        server.stop(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                                                  | UNAVAILABLE  | is empty
            null                                                                | UNAVAILABLE  | is empty
            {}                                                                  | UNAVAILABLE  | is empty
            {"data": null, "errors": []}                                        | UNAVAILABLE  | is empty
            {"data": null, "errors": null}                                      | UNAVAILABLE  | is empty
            []                                                                  | UNAVAILABLE  | is not JSON
            {"data": {"viewer":                                                 | UNAVAILABLE  | is not JSON
            {"errors": "down"}                                                  | UNAVAILABLE  | is not JSON
            {"errors": [{"type": "NOT_FOUND", "message": "Gone"}]}              | NOT_FOUND    | Gone
            {"data": null, "errors": [{"type": "RATE_LIMITED"}]}                | RATE_LIMITED | limit
            {"data": {}, "errors": [{"message": "Odd", "path": ["nodes", 0]}]}  | REJECTED     | Odd
            """)
    void aBodyWithoutCompleteDataIsAFailure(String body, GitHubException.Kind kind, String message) {
        assertThatThrownBy(clientThatReceives(body)::login)
                .isInstanceOfSatisfying(
                        GitHubException.class,
                        failure -> assertThat(failure.kind()).isEqualTo(kind))
                .hasMessageContaining(message);
    }

    @Test
    void membersBesideTheDataAreIgnored() {
        String body = """
                {"extensions": {"warnings": [{"type": "DEPRECATION"}]}, "data": {"viewer": {"login": "skipper"}}}""";

        assertThat(clientThatReceives(body).login()).isEqualTo("skipper");
    }

    private GitHubClient clientThatReceives(String body) {
        server.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().add("Content-Type", "application/json; charset=utf-8");
                exchange.sendResponseHeaders(200, body.isEmpty() ? -1 : 0);
                exchange.getResponseBody().write(body.getBytes(UTF_8));
            }
        });
        String url = "http://127.0.0.1:" + server.getAddress().getPort();
        return new GitHubClientRegistry(
                        TestGitHubClients.setup(url, TestGitHubClients.UNPACED, Clock.systemUTC()),
                        TestGitHubClients.token("token"),
                        null)
                .userTokenClient();
    }
}

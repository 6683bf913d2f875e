package io.reviewloop.github;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.testing.Clients;
import io.reviewloop.testing.TestClock;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Answers that GitHub documents and the sandbox does not give. */
class RestTest {
    private static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);
    private static final String JOB = "https://github.example.invalid/harbour/ferry/actions/runs/1/job/2";

    private HttpServer server;

    private Access answering(int status, String message) throws IOException {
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
        return new Access(
                host,
                new UserToken(Clients.token("a-token"), host, false),
                new Budget("token", new LocalAllowances(), new TestClock()));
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
    void whatOnlyTheBodyOfA403SaysIsHeededForAJobsLogToo(String message, GitHubException.Kind kind) throws IOException {
        var logs = new JobLogs(answering(403, message));

        assertThatThrownBy(() -> logs.behind(JOB, REF)).extracting("kind").isEqualTo(kind);
    }

    @ParameterizedTest
    @CsvSource({"403, Resource not accessible by integration", "410, Gone", "502, Bad Gateway"})
    void aLogThatCannotBeHadIsDoneWithout(int status, String message) throws IOException {
        assertThat(new JobLogs(answering(status, message)).behind(JOB, REF)).isEmpty();
    }
}

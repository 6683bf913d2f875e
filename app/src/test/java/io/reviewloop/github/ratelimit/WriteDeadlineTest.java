package io.reviewloop.github.ratelimit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.github.auth.GitHubApiAccess;
import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientTestBase;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.TestGitHubClients;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.ResourceAccessException;
import org.springframework.web.client.RestClient;

/** These tests simulate a frozen process by advancing the clock. */
class WriteDeadlineTest extends GitHubClientTestBase {
    private static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);
    private static final Duration FREEZE = Duration.ofSeconds(21);

    @Test
    void aLateMutationIsNotSentAndTheNextOneIs() {
        GitHubClient github = client(Sandbox.TOKEN, TestGitHubClients.UNPACED);

        var late = assertThrows(
                GitHubException.class,
                () -> github.write(REF, mutations -> {
                    clock.advance(FREEZE);
                    mutations.addComment(new NodeId(pr.id()), "Stale");
                }));

        assertThat(late).hasMessageContaining("was not sent");
        assertThat(late.mayHaveTakenEffect()).isFalse();
        assertThat(pr.comments()).isEmpty();
        github.write(REF, mutations -> mutations.addComment(new NodeId(pr.id()), "Fresh"));
        assertThat(pr.comments()).hasSize(1);
    }

    @Test
    void aLateTaskForTheCodingAgentIsNotSent() {
        AgentTaskClient tasks = client(Sandbox.TOKEN, TestGitHubClients.UNPACED).agentTasks();

        assertThat(assertThrows(
                        GitHubException.class,
                        () -> tasks.start(
                                REF,
                                "main",
                                "Fix",
                                new AgentTaskClient.AgentOptions("", ""),
                                () -> clock.advance(FREEZE),
                                task -> {})))
                .hasMessageContaining("was not sent");
    }

    @Test
    void aFreezeWhileConnectingPreventsSendingTheBody() throws IOException {
        var freezing = new ProxySelector() {
            @Override
            public List<Proxy> select(URI uri) {
                clock.advance(FREEZE);
                return List.of(Proxy.NO_PROXY);
            }

            @Override
            public void connectFailed(URI uri, SocketAddress address, IOException failure) {}
        };
        var requests = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(freezing)
                .build());
        requests.setReadTimeout(Duration.ofSeconds(10));
        RestClient http = RestClient.builder()
                .requestInterceptor(WriteDeadline.interceptor(requests))
                .build();
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            URI address = URI.create("http://localhost:" + server.getLocalPort());

            var late = assertThrows(
                    GitHubException.class,
                    () -> new WriteDeadline(clock, Duration.ofSeconds(30)).enforce(call -> {
                        try {
                            return http.post()
                                    .uri(address)
                                    .attribute(WriteDeadline.ATTRIBUTE, call)
                                    .body("mutation")
                                    .retrieve()
                                    .toBodilessEntity();
                        } catch (ResourceAccessException e) {
                            throw GitHubApiAccess.unavailable(address, e.toString());
                        }
                    }));

            assertThat(late.mayHaveTakenEffect()).isFalse();
            server.setSoTimeout(10_000);
            try (Socket connection = server.accept()) {
                connection.setSoTimeout(10_000);
                assertThat(new String(connection.getInputStream().readAllBytes(), UTF_8))
                        .startsWith("POST")
                        .doesNotContain("mutation");
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "PT0.2S, PT30S, PT51S",
        "PT20S, PT30S, PT51S",
        "PT0.2S, PT5S, PT11S",
        "PT0.2S, PT2M, PT141S",
        "PT4M, PT30S, PT4M"
    })
    void anotherNodeWaitsForTheDeadlineAndTheTimeOutWhateverItsBackOff(
            Duration backOff, Duration timeout, Duration wait) {
        var deadline = new WriteDeadline(Clock.fixed(Instant.EPOCH, ZoneOffset.UTC), timeout);

        assertThat(new WriteIntent(WriteIntent.Kind.REPLY, Instant.EPOCH, deadline.inFlightUntil())
                        .repeatableAt(backOff))
                .isEqualTo(Instant.EPOCH.plus(wait));
    }
}

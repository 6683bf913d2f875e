package io.reviewloop.platform.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.Main;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.web.client.RestClient;

/** The proxy in these tests is a local listener that answers one request and forwards nothing. */
class HttpClientFactoryTest {
    private static final String CREDENTIALS = "Proxy-Authorization: Basic YW5uOmh1bnRlcjI=";

    @AutoClose
    private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

    private final String proxy = "http://ann:hunter2@127.0.0.1:" + listener.getLocalPort();

    @TempDir
    Path folder;

    HttpClientFactoryTest() throws IOException {}

    @Test
    void aCallGoesThroughTheProxyAndKeepsItsOwnTokenAndStatus() throws Exception {
        Future<List<String>> seen = answerOnce(401);

        assertThat(statusOf("http://github.invalid/user")).isEqualTo(401);
        assertThat(seen.get(30, SECONDS))
                .contains("GET http://github.invalid/user HTTP/1.1", CREDENTIALS, "Authorization: Bearer ours");
    }

    @Test
    void theLoopbackIsCalledDirectlyAndGetsNoProxyCredentials() throws Exception {
        Future<List<String>> seen = answerOnce(200);

        assertThat(statusOf("http://127.0.0.1:%d/user".formatted(listener.getLocalPort())))
                .isEqualTo(200);
        assertThat(seen.get(30, SECONDS)).contains("GET /user HTTP/1.1").doesNotContain(CREDENTIALS);
    }

    /**
     * Runs in a separate process, because Java decides only once per process whether a tunnel may use Basic
     * credentials.
     */
    @Test
    void theCommandLineOpensATunnelWithTheCredentialsOfItsEnvironment() throws Exception {
        Future<List<String>> seen = answerOnce(403);

        String output = failureOf("list", proxy);

        assertThat(seen.get(30, SECONDS))
                .contains("CONNECT service.invalid:443 HTTP/1.1", CREDENTIALS)
                .noneMatch(line -> line.contains("Bearer"));
        assertThat(output).contains("403").doesNotContain("hunter2");
    }

    @Test
    void aMalformedProxyStopsTheStart() throws Exception {
        assertThat(failureOf("serve", "http://ann:hunter2@"))
                .contains("ReviewLoop did not start. HTTPS_PROXY is not a proxy's address.")
                .doesNotContain("hunter2");
    }

    private int statusOf(String url) {
        Duration timeout = Duration.ofSeconds(30);
        return RestClient.builder()
                .requestFactory(new HttpClientFactory(Map.of("HTTP_PROXY", proxy)).requestFactory(timeout, timeout))
                .build()
                .get()
                .uri(url)
                .header("Authorization", "Bearer ours")
                .exchangeForRequiredValue(
                        (request, response) -> response.getStatusCode().value());
    }

    private String failureOf(String command, String httpsProxy) throws Exception {
        var java = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        command)
                .redirectErrorStream(true);
        java.environment().clear();
        java.environment()
                .putAll(Map.of(
                        "HTTPS_PROXY",
                        httpsProxy,
                        "REVIEWLOOP_URL",
                        "https://service.invalid",
                        "REVIEWLOOP_API_TOKEN",
                        "a-token-for-the-test",
                        "HOME",
                        folder.toString()));
        Process process = java.start();
        try {
            assertThat(process.waitFor(60, SECONDS)).isTrue();
            assertThat(process.exitValue()).isNotZero();
            return new String(process.getInputStream().readAllBytes(), UTF_8);
        } finally {
            process.destroyForcibly();
        }
    }

    /** Answers one request with this status, and returns its request line and headers. */
    private Future<List<String>> answerOnce(int status) {
        var seen = new FutureTask<>(() -> {
            try (Socket client = listener.accept()) {
                List<String> head = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8))
                        .lines()
                        .takeWhile(line -> !line.isEmpty())
                        .toList();
                client.getOutputStream()
                        .write("HTTP/1.1 %d Answer\r\nContent-Length: 0\r\n\r\n"
                                .formatted(status)
                                .getBytes(UTF_8));
                return head;
            }
        });
        new Thread(seen).start();
        return seen;
    }
}

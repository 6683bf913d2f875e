package io.reviewloop.ui.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which addresses receive the token, and responses that the real service does not give. */
class ServiceApiClientTest {
    private record Answer(int status, String body) {}

    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final List<String> tokensSeen = new CopyOnWriteArrayList<>();

    @TempDir
    Path data;

    private HttpServer server;
    private String url;
    private TestTerminal terminal;
    private DataFolder held;

    @BeforeEach
    void startServer() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        url = "http://127.0.0.1:" + server.getAddress().getPort();
        server.createContext("/", exchange -> {
            tokensSeen.add(exchange.getRequestHeaders().getFirst("Authorization"));
            Answer answer = answers.isEmpty() ? new Answer(200, "{\"items\": []}") : answers.remove();
            exchange.getResponseHeaders().add("Location", url + "/elsewhere");
            exchange.sendResponseHeaders(answer.status(), 0);
            exchange.getResponseBody().write(answer.body().getBytes(UTF_8));
            exchange.close();
        });
        server.start();
        held = DataFolder.open(data);
        Files.writeString(data.resolve("address"), url + "\n");
        Files.writeString(data.resolve("api-token"), "local\n");
        terminal = new TestTerminal(data, data);
    }

    @AfterEach
    void stopServer() throws IOException {
        server.stop(0);
        held.close();
    }

    @Test
    void theAddressOfAServiceThatWasKilledGetsNoToken() throws IOException {
        held.close();
        assertThat(terminal.run("list").exits(1).err()).contains("No ReviewLoop service is running");

        // A newly starting service locks the data folder before it listens.
        held = DataFolder.open(data);
        assertThat(terminal.run("list").exits(1).err()).contains("No ReviewLoop service is running");
        assertThat(tokensSeen).isEmpty();
    }

    @Test
    void theLocalServiceNeedsNoSetUp() {
        terminal.run("list").exits(0);
        terminal.environment.put("REVIEWLOOP_DATA_DIR", data.resolve("other").toString());
        terminal.environment.put("REVIEWLOOP_URL", url + "/");
        terminal.run("list", "--data-dir", data).exits(0);

        assertThat(tokensSeen).containsExactly("Bearer local", "Bearer local");
    }

    @Test
    void anotherAddressNeverGetsTheLocalToken() {
        terminal.environment.put("REVIEWLOOP_URL", url + "/other");
        assertThat(terminal.run("list").exits(1).err()).contains("REVIEWLOOP_API_TOKEN is not set");

        terminal.environment.put("REVIEWLOOP_API_TOKEN", "given");
        terminal.run("list").exits(0);
        assertThat(tokensSeen).containsExactly("Bearer given");
    }

    @ParameterizedTest
    @CsvSource({"302, is not ReviewLoop's", "200, is not ReviewLoop's", "401, rejected the API token"})
    void anUnexpectedResponseIsExplainedAndNoRedirectIsFollowed(int status, String words) {
        answers.add(new Answer(status, "<html>"));

        assertThat(terminal.run("list").exits(1).err()).contains(words);
        assertThat(tokensSeen).hasSize(1);
    }

    @Test
    void aServiceThatWasKilledIsNamedWithTheRemedy() {
        server.stop(0);

        assertThat(terminal.run("list").exits(1).err()).contains("No service answers at " + url, "reviewloop serve");
    }

    @Test
    void everyPageOfANewerServiceIsListed() {
        answers.add(
                new Answer(200, "{\"items\": [{\"id\": 1, \"state\": \"DREAMING\", \"new\": {}}], \"next\": \"1\"}"));
        answers.add(new Answer(200, "{\"items\": [{\"id\": 2}], \"next\": null, \"total\": 2}"));

        assertThat(terminal.run("list").exits(0).out()).hasLineCount(3).contains("dreaming");
    }

    @ParameterizedTest
    @CsvSource({"HANDED_OFF, 0, hand-off", "AWAITING_APPROVAL, 0, approval", "HANDED_OFF, 2, 2", "CONVERGED, 0, -"})
    void theListSaysWhatNeedsYou(String state, int findings, String cell) {
        answers.add(new Answer(200, "{\"items\": [{\"state\": \"%s\", \"needsYou\": %d}]}".formatted(state, findings)));

        assertThat(terminal.run("list").exits(0).out().strip()).endsWith("  " + cell);
    }

    @Test
    void theJarExplainsHowToRunTheDemo() {
        assertThat(terminal.run("--help").exits(0).out()).containsPattern("(?m)^  demo ");
        assertThat(terminal.run("demo").exits(2).err()).contains("./reviewloop demo");
    }

    @Test
    void jsonIsPassedOnWholeAndInAscii() {
        String item =
                "{\"id\":12345678901,\"spend\":1.50,\"new\":[true,null,{\"a\":[]}],\"title\":\"\\u00e9\\u009b\\n\"}";
        answers.add(new Answer(200, "{\"items\": [" + item + "]}"));

        assertThat(terminal.run("list", "--json").exits(0).out().strip())
                .isEqualTo("{\"items\":[" + item + "],\"next\":null}");
    }

    @ParameterizedTest
    @CsvSource({
        "add --mode careful, 'auto, approve, dry-run'",
        "wait 1 --timeout soon, 30m",
        "pause --jsno, Did you mean `--json`?",
        "decide 1 escalate, 'fix, decline'",
        "decide 1, fix|decline",
        "approve 1 --show --reject, cannot be combined with"
    })
    void wrongArgumentsAreNamed(String arguments, String words) {
        assertThat(terminal.run((Object[]) arguments.split(" ")).exits(2).err()).contains(words);
    }

    @ParameterizedTest
    @ValueSource(strings = {"add", "list", "status", "wait", "pause", "resume", "stop", "approve", "decide"})
    void everyCommandHasHelp(String command) {
        assertThat(terminal.run(command, "--help").exits(0).out())
                .contains("Usage: reviewloop " + command, "--json", "REVIEWLOOP_URL");
    }
}

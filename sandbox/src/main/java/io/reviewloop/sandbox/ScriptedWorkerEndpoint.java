package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * Receives each task of the {@code command} worker from a relay program. The first line of a request names the worker's
 * working folder.
 */
record ScriptedWorkerEndpoint(SandboxState sandboxState) implements HttpHandler {
    private static final Pattern PULL_REQUEST = Pattern.compile("/([^/]+/[^/]+)/pull/(\\d+)$");

    /** Does what {@link WorkerRelay} does, in a twentieth of the time that a JVM takes to start. */
    private static final String BASH_RELAY = """
    export LC_ALL=C
    body="$PWD
    $(cat)"
    exec 3<>"/dev/tcp/127.0.0.1/${1##*:}"
    printf 'POST /_worker HTTP/1.0\\r\\nContent-Length: %d\\r\\n\\r\\n%s' "${#body}" "$body" >&3
    read -r _ status _ <&3 && [ "$status" = 200 ] || exit 1
    while read -r header <&3 && [ "${#header}" -gt 1 ]; do :; done
    exec cat <&3
    """;

    /**
     * A confined worker can see only the files and reach only the addresses on its command line, so each relay command
     * names both.
     */
    static List<String> relayCommand(SandboxState sandboxState) throws IOException {
        if (Files.isExecutable(Path.of("/bin/bash"))) {
            return List.of(
                    "/bin/bash",
                    Files.writeString(sandboxState.folder().resolve("_relay.sh"), BASH_RELAY)
                            .toString(),
                    sandboxState.url());
        }
        // The class is copied out, because a class inside a packaged jar cannot be put on a class path.
        Path jar = sandboxState.folder().resolve("_relay.jar");
        String name = WorkerRelay.class.getName().replace('.', '/') + ".class";
        try (InputStream in = WorkerRelay.class.getResourceAsStream("/" + name);
                var out = new ZipOutputStream(Files.newOutputStream(jar))) {
            out.putNextEntry(new ZipEntry(name));
            in.transferTo(out);
        }
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                jar.toString(),
                WorkerRelay.class.getName(),
                sandboxState.url() + "/_worker");
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        String[] folderAndInput = new String(exchange.getRequestBody().readAllBytes(), UTF_8).split("\n", 2);
        var task = new ScriptedWorker.Task(HttpExchanges.JSON.readTree(folderAndInput[1]), Path.of(folderAndInput[0]));
        MatchResult url = PULL_REQUEST
                .matcher(task.input().at("/pullRequest/url").asString())
                .results()
                .findFirst()
                .orElseThrow();
        FakePullRequest pullRequest = sandboxState
                .repository(url.group(1))
                .flatMap(repository -> repository.pullRequest(Integer.parseInt(url.group(2))))
                .orElseThrow();
        HttpExchanges.send(
                exchange, 200, "text/plain", pullRequest.worker().answer(task).getBytes(UTF_8));
    }
}

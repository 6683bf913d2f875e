package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Where {@link WorkerRelay} sends each task of the {@code command} worker. */
record WorkerEndpoint(World world) implements HttpHandler {
    private static final Pattern PULL_REQUEST = Pattern.compile("/([^/]+/[^/]+)/pull/(\\d+)$");

    static List<String> relayCommand(World world) throws IOException {
        // Copied out, since a class inside a packaged jar cannot be put on a class path.
        Path classes = world.folder().resolve("_relay");
        String name = WorkerRelay.class.getName().replace('.', '/') + ".class";
        Files.createDirectories(classes.resolve(name).getParent());
        try (InputStream in = WorkerRelay.class.getResourceAsStream("/" + name)) {
            Files.copy(in, classes.resolve(name), StandardCopyOption.REPLACE_EXISTING);
        }
        return List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-XX:-UsePerfData",
                "-cp",
                classes.toString(),
                WorkerRelay.class.getName(),
                world.url() + "/_worker");
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        var task = new ScriptedWorker.Task(
                Exchanges.JSON.readTree(exchange.getRequestBody()),
                Path.of(exchange.getRequestURI().getQuery()));
        MatchResult url = PULL_REQUEST
                .matcher(task.input().at("/pullRequest/url").asString())
                .results()
                .findFirst()
                .orElseThrow();
        FakePullRequest pullRequest = world.repository(url.group(1))
                .flatMap(repository -> repository.pullRequest(Integer.parseInt(url.group(2))))
                .orElseThrow();
        Exchanges.send(
                exchange, 200, "text/plain", pullRequest.worker().answer(task).getBytes(UTF_8));
    }
}

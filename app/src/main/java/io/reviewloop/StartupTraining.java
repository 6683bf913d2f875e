package io.reviewloop;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.Spend;
import io.reviewloop.ui.cli.ProcessContext;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.json.JsonMapper;

/**
 * Starts a temporary service and runs the common commands, so that the JVM can list the classes for a class data
 * archive. Results do not matter, and nothing leaves this machine. {@code app/unpack} runs it in an empty folder.
 */
public final class StartupTraining {
    /** Enough of a loop for the commands to print something. */
    private record SampleLoop(int id, String state, Spend spend, List<SampleLoop> items) {}

    private StartupTraining() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Path.of("data").toAbsolutePath();
        HttpServer stub = startStub();
        try {
            String url = "http://127.0.0.1:" + stub.getAddress().getPort();
            Map<String, String> remote = Map.of("REVIEWLOOP_URL", url, "REVIEWLOOP_API_TOKEN", "training");
            List.of("list", "list --json", "status 1", "wait --help", "serve --help", "--help")
                    .forEach(command -> run(remote, command));

            List<String> settings = List.of(
                    "--reviewloop.data-dir=" + folder,
                    "--reviewloop.github.url=" + url,
                    "--reviewloop.worker.kind=rules");
            new ApplicationBackend().withTrialService(settings, folder, service -> {
                Map<String, String> local =
                        Map.of("REVIEWLOOP_DATA_DIR", service.dataFolder().toString());
                List.of("list", "add sample/sample#1").forEach(command -> run(local, command));
            });
        } finally {
            stub.stop(0);
        }
    }

    /** Stands in for a service with one loop, and for GitHub. */
    private static HttpServer startStub() throws IOException {
        var spend = new Spend(new Spend.ReviewSpend(1, 1.5), ModelUsage.NONE);
        // With its items, it also serves as a page of loops.
        byte[] response = JsonMapper.shared()
                .writeValueAsBytes(
                        new SampleLoop(1, "ACTIVE", spend, List.of(new SampleLoop(1, "ACTIVE", spend, List.of()))));
        HttpServer stub = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        stub.createContext("/", exchange -> {
            try (exchange) {
                exchange.getResponseHeaders().set("Content-Type", "application/json");
                exchange.sendResponseHeaders(200, response.length);
                exchange.getResponseBody().write(response);
            }
        });
        stub.start();
        return stub;
    }

    private static void run(Map<String, String> environment, String command) {
        ProcessContext own = ProcessContext.ofProcess();
        var process = new ProcessContext(environment, own.folder(), own.in(), own.out(), own.err(), false);
        new ReviewLoopCommand(new ApplicationBackend(), process).execute(command.split(" ", -1));
    }
}

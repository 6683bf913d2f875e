package io.reviewloop;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.Spend;
import io.reviewloop.ui.cli.ProcessContext;
import io.reviewloop.ui.cli.ReviewLoopCommand;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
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
        String stub = "http://127.0.0.1:" + startStub().getAddress().getPort();
        String settings = "--server.port=0 --reviewloop.data-dir=data --reviewloop.worker.kind=rules";
        try {
            if (run(Map.of(), "serve %s --reviewloop.github.url=%s".formatted(settings, stub)) == 0) {
                callService(Path.of("data").toAbsolutePath());
            }
            Map<String, String> remote = Map.of("REVIEWLOOP_URL", stub, "REVIEWLOOP_API_TOKEN", "training");
            List.of("list", "list --json", "status 1", "wait --help", "serve --help", "--help")
                    .forEach(command -> run(remote, command));
            // Only this call loads the classes that Main itself needs.
            Main.main(new String[] {"run", "--help"});
        } catch (IOException | RuntimeException e) {
            System.err.println("The training run ended early: " + e);
        } finally {
            // This stops the stub, the service and its database.
            System.exit(0);
        }
    }

    private static void callService(Path folder) throws IOException {
        String address = Files.readString(folder.resolve("address")).strip();
        URI.create(address + "/actuator/health").toURL().openConnection().getHeaderFields();
        Map<String, String> local = Map.of("REVIEWLOOP_DATA_DIR", folder.toString());
        List.of("list", "add sample/sample#1").forEach(command -> run(local, command));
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

    private static int run(Map<String, String> environment, String command) {
        ProcessContext own = ProcessContext.ofProcess();
        var process = new ProcessContext(environment, own.folder(), own.in(), own.out(), own.err(), false);
        return new ReviewLoopCommand(new ApplicationBackend(), process).execute(command.split(" ", -1));
    }
}

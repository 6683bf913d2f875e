package io.reviewloop.ui.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The base class of commands that call a running service. */
@Command(
        sortOptions = false,
        footerHeading = "%n",
        footer =
                "The command calls the local service, or the one at REVIEWLOOP_URL with the token in REVIEWLOOP_API_TOKEN.")
abstract class ClientCommand extends BaseCommand {
    @Option(names = "--json", order = 100, description = "Print the result as JSON.")
    boolean json;

    @Option(
            names = "--data-dir",
            order = 101,
            paramLabel = "FOLDER",
            description = "The local service's data folder. Default: REVIEWLOOP_DATA_DIR, or ~/.reviewloop.")
    private @Nullable String dataDir;

    abstract int run(ServiceApiClient client);

    @Override
    final int execute() {
        return run(new ServiceApiClient(process, dataFolder()));
    }

    /** Prints the result as JSON or as text, whichever the user asked for, and returns the status for success. */
    final int print(JsonNode result, Runnable printText) {
        if (json) {
            out.json(result);
        } else {
            printText.run();
        }
        return ExitCode.OK;
    }

    final int printLoop(JsonNode loop) {
        return print(loop, () -> LoopPrinter.printSummary(out, loop));
    }

    final Path dataFolder() {
        String fallback = process.variable("REVIEWLOOP_DATA_DIR").orElse("~/.reviewloop");
        return process.path(dataDir == null ? fallback : dataDir);
    }
}

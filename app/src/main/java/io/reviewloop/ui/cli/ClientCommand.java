package io.reviewloop.ui.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/**
 * The base class of commands that call a running service. Results go to {@code out}, and everything else to
 * {@code err}.
 */
@Command(
        sortOptions = false,
        footerHeading = "%n",
        footer = "It calls the local service, or the one at REVIEWLOOP_URL with the token in REVIEWLOOP_API_TOKEN.")
abstract class ClientCommand implements Callable<Integer> {
    @Option(names = "--json", order = 100, description = "Print the result as JSON.")
    boolean json;

    @Option(
            names = "--data-dir",
            order = 101,
            paramLabel = "FOLDER",
            description = "The local service's data folder. Default: REVIEWLOOP_DATA_DIR, or ~/.reviewloop.")
    private @Nullable String dataDir;

    final ProcessContext processContext;
    final TerminalPrinter out;
    final TerminalPrinter err;

    ClientCommand(ProcessContext processContext) {
        boolean coloured = processContext.interactive()
                && processContext.variable("NO_COLOR").isEmpty()
                && !processContext.variable("TERM").orElse("dumb").equals("dumb");
        this.processContext = processContext;
        this.out = new TerminalPrinter(processContext.out(), coloured);
        this.err = TerminalPrinter.plain(processContext.err());
    }

    /** Runs the command and returns its exit status. */
    abstract int run(ServiceApiClient client);

    @Override
    public final Integer call() {
        try (var client = new ServiceApiClient(() -> ServiceEndpoint.find(processContext, dataFolder()))) {
            return run(client);
        } catch (CommandException commandException) {
            err.block("", String.valueOf(commandException.getMessage()));
            return ExitCode.SOFTWARE;
        }
    }

    final void printLoop(JsonNode loop) {
        if (json) {
            out.json(loop);
        } else {
            LoopPrinter.printSummary(out, loop);
        }
    }

    final Path dataFolder() {
        return processContext.path(
                dataDir != null
                        ? dataDir
                        : processContext.variable("REVIEWLOOP_DATA_DIR").orElse("~/.reviewloop"));
    }
}

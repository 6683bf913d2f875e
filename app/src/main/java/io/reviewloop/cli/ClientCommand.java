package io.reviewloop.cli;

import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** What the commands that call a running service share. Results go to {@code out}, and all else to {@code err}. */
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

    final Shell shell;
    final Screen out;
    final Screen err;

    ClientCommand(Shell shell) {
        boolean coloured = shell.interactive()
                && shell.variable("NO_COLOR").isEmpty()
                && !shell.variable("TERM").orElse("dumb").equals("dumb");
        this.shell = shell;
        this.out = new Screen(shell.out(), coloured);
        this.err = Screen.plain(shell.err());
    }

    /** Gives the exit status. */
    abstract int run(Client client);

    @Override
    public final Integer call() {
        try (var client = new Client(() -> Endpoint.find(shell, dataFolder()))) {
            return run(client);
        } catch (Failure failure) {
            err.block("", String.valueOf(failure.getMessage()));
            return ExitCode.SOFTWARE;
        }
    }

    final void show(JsonNode loop) {
        if (json) {
            out.json(loop);
        } else {
            LoopText.summary(out, loop);
        }
    }

    final Path dataFolder() {
        return shell.path(
                dataDir != null
                        ? dataDir
                        : shell.variable("REVIEWLOOP_DATA_DIR").orElse("~/.reviewloop"));
    }
}

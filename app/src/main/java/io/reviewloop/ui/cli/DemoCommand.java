package io.reviewloop.ui.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/**
 * Lists the demo in the help, and tells the user how to start it. The launcher script runs the real demo, because the
 * sandbox is not in the jar.
 */
@Command(
        name = "demo",
        description = {
            "Runs the service on simulated pull requests, with no token.",
            "Start it as ./reviewloop demo, in a checkout."
        })
final class DemoCommand implements Callable<Integer> {
    @Option(
            names = "--keep",
            description = "Leave the service running, for a look at the dashboard. Default in a terminal.")
    private boolean keep;

    private final ProcessContext processContext;

    DemoCommand(ProcessContext processContext) {
        this.processContext = processContext;
    }

    @Override
    public Integer call() {
        TerminalPrinter.plain(processContext.err())
                .line("The demo is not in the jar. Run `./reviewloop demo%s` in a checkout of ReviewLoop."
                        .formatted(keep ? " --keep" : ""));
        return ExitCode.USAGE;
    }
}

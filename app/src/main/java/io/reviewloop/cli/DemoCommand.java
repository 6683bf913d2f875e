package io.reviewloop.cli;

import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The launcher script runs the demo, whose sandbox is never in the jar. This gives it a line in the help, and shows the way. */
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

    private final Shell shell;

    DemoCommand(Shell shell) {
        this.shell = shell;
    }

    @Override
    public Integer call() {
        Screen.plain(shell.err())
                .line("The demo is not in the jar. Run `./reviewloop demo%s` in a checkout of ReviewLoop."
                        .formatted(keep ? " --keep" : ""));
        return ExitCode.USAGE;
    }
}

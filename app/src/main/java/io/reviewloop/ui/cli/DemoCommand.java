package io.reviewloop.ui.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Only lists the demo in the help. The launcher script runs it, because the sandbox is not in the jar. */
@Command(
        name = "demo",
        description = {
            "Runs the service on simulated pull requests, with no token.",
            "Start it as ./reviewloop demo, in a checkout."
        })
final class DemoCommand extends BaseCommand {
    @Option(
            names = "--keep",
            description =
                    "Leave the service running, so that you can open the dashboard. This is the default in a terminal.")
    private boolean keep;

    @Override
    int execute() {
        return usageError("The demo is not in the jar. Run `./reviewloop demo%s` in a checkout of ReviewLoop."
                .formatted(keep ? " --keep" : ""));
    }
}

package io.reviewloop.ui.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;

/** The {@code pause}, {@code resume} and {@code stop} commands, which only change a loop's state. */
abstract class LoopControlCommand extends LoopCommand {
    private final String action;

    private LoopControlCommand(ProcessContext processContext, String action) {
        super(processContext);
        this.action = action;
    }

    @Override
    final int run(ServiceApiClient client, JsonNode loop) {
        printLoop(client.post(path(loop) + "/" + action, JsonTrees.object()));
        return ExitCode.OK;
    }

    @Command(name = "pause", description = "Holds a loop until it is resumed. A running worker or build is ended.")
    static final class Pause extends LoopControlCommand {
        Pause(ProcessContext processContext) {
            super(processContext, "pause");
        }
    }

    @Command(
            name = "resume",
            description = "Continues a paused, blocked, stopped or handed-off loop, and renews its limit of rounds.")
    static final class Resume extends LoopControlCommand {
        Resume(ProcessContext processContext) {
            super(processContext, "resume");
        }
    }

    @Command(name = "stop", description = "Ends a loop. What it has pushed and posted stays.")
    static final class Stop extends LoopControlCommand {
        Stop(ProcessContext processContext) {
            super(processContext, "stop");
        }
    }
}

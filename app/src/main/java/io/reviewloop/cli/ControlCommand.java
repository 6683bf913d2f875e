package io.reviewloop.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;

/** The commands that only change a loop's state. */
abstract class ControlCommand extends LoopCommand {
    private final String action;

    private ControlCommand(Shell shell, String action) {
        super(shell);
        this.action = action;
    }

    @Override
    final int run(Client client, JsonNode loop) {
        show(client.post(path(loop) + "/" + action, Json.object()));
        return ExitCode.OK;
    }

    @Command(name = "pause", description = "Holds a loop until it is resumed. A running worker or build is ended.")
    static final class Pause extends ControlCommand {
        Pause(Shell shell) {
            super(shell, "pause");
        }
    }

    @Command(
            name = "resume",
            description = "Continues a paused, blocked, stopped or handed-off loop, and renews its limit of rounds.")
    static final class Resume extends ControlCommand {
        Resume(Shell shell) {
            super(shell, "resume");
        }
    }

    @Command(name = "stop", description = "Ends a loop. What it has pushed and posted stays.")
    static final class Stop extends ControlCommand {
        Stop(Shell shell) {
            super(shell, "stop");
        }
    }
}

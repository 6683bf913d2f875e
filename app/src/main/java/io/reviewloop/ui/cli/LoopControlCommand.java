package io.reviewloop.ui.cli;

import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

/** The {@code pause}, {@code resume} and {@code stop} commands. Each calls the route of the same name. */
abstract class LoopControlCommand extends LoopCommand {
    @Override
    final int run(ServiceApiClient client, JsonNode loop) {
        return printLoop(client.post(path(loop) + "/" + spec.name()));
    }

    @Command(name = "pause", description = "Pauses a loop until it is resumed, and ends its running worker or build.")
    static final class Pause extends LoopControlCommand {}

    @Command(
            name = "resume",
            description = "Continues a paused, blocked, stopped or handed-off loop, and resets its limit of rounds.")
    static final class Resume extends LoopControlCommand {}

    @Command(name = "stop", description = "Ends a loop. Its commits and comments stay on GitHub.")
    static final class Stop extends LoopControlCommand {}
}

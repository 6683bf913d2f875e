package io.reviewloop.ui.cli;

import io.reviewloop.platform.messages.TextFormat;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** The {@code pause}, {@code resume} and {@code stop} commands. Each calls the route of the same name. */
abstract class LoopControlCommand extends LoopCommand {
    @Override
    final int run(ServiceApiClient client, JsonNode loop) {
        return printLoop(client.post(path(loop) + "/" + spec.name()));
    }

    /** Calls the route that acts on all loops. {@code message} has a place for the number of loops. */
    final int runForAll(ServiceApiClient client, String message) {
        if (namesLoop()) {
            return usageError("Give either a loop or --all, not both.");
        }
        JsonNode result = client.post("/loops/%s-all".formatted(spec.name()));
        return print(
                result,
                () -> out.line(
                        message.formatted(TextFormat.count(result.path("loops").asLong(), "loop"))));
    }

    @Command(name = "pause", description = "Pauses a loop until it is resumed, and ends its running worker or build.")
    static final class Pause extends LoopControlCommand {
        @Option(
                names = "--all",
                description = "Pause every running loop, and each that starts before `resume --all`. For operators.")
        private boolean all;

        @Override
        int run(ServiceApiClient client) {
            return all
                    ? runForAll(client, "Paused %s. No loop runs, not even a new one, until `reviewloop resume --all`.")
                    : super.run(client);
        }
    }

    @Command(
            name = "resume",
            description = "Continues a paused, blocked, stopped or handed-off loop, and resets its limit of rounds.")
    static final class Resume extends LoopControlCommand {
        @Option(
                names = "--all",
                description = "Continue the loops that `pause --all` has paused, and reset no limit. For operators.")
        private boolean all;

        @Override
        int run(ServiceApiClient client) {
            return all
                    ? runForAll(
                            client,
                            "Resumed %s. A loop that stopped for another reason needs its own `reviewloop resume`.")
                    : super.run(client);
        }
    }

    @Command(name = "stop", description = "Ends a loop. Its commits and comments stay on GitHub.")
    static final class Stop extends LoopControlCommand {}
}

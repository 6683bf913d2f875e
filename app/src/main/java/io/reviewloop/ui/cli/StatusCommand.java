package io.reviewloop.ui.cli;

import picocli.CommandLine.Command;
import tools.jackson.databind.JsonNode;

@Command(name = "status", description = "Shows a loop, the findings that need you, and any proposal that is pending.")
final class StatusCommand extends LoopCommand {
    @Override
    int run(ServiceApiClient client, JsonNode loop) {
        return printStatus(client, loop);
    }
}

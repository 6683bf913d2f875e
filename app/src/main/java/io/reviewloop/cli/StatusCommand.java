package io.reviewloop.cli;

import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;

@Command(name = "status", description = "Shows a loop, the findings that need you, and any proposal that is pending.")
final class StatusCommand extends LoopCommand {
    StatusCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(Client client, JsonNode loop) {
        report(client, loop);
        return ExitCode.OK;
    }
}

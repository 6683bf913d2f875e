package io.reviewloop.ui.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "revert", description = "Has the loop push a revert of one of ReviewLoop's commits.")
final class RevertCommand extends LoopCommand {
    @Option(
            names = "--commit",
            paramLabel = "SHA",
            description =
                    "At least 7 characters of the commit. Default: the latest, with any attempt to fix the checks that it broke.")
    private @Nullable String commit;

    @Override
    int run(ServiceApiClient client, JsonNode loop) {
        return printLoop(client.post(path(loop) + "/revert", JsonTrees.object().put("commit", commit)));
    }
}

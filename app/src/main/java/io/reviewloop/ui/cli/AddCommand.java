package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "add", description = "Registers a pull request, or restarts its loop if that has ended.")
final class AddCommand extends ClientCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PULL_REQUEST",
            description = "A URL, or owner/repo#12. Default: the current branch's pull request.")
    private @Nullable String pullRequest;

    @Mixin
    private LoopOptions loopOptions = new LoopOptions();

    @Override
    int run(ServiceApiClient client) {
        ObjectNode options = loopOptions.toJson();
        ObjectNode request = options.deepCopy();
        request.put(
                "pullRequest",
                pullRequest == null ? CurrentBranch.current(process).findPullRequest(client) : pullRequest);
        if (process.interactive() && !json && loopOptions.requestsReviews()) {
            confirmIfNoModel(client, process, out);
        }
        JsonNode loop = client.post("/loops", request);
        printLoop(loop);
        if (!json) {
            LoopPrinter.printWarnings(out, loop);
        }
        // A user who asked for a dry run must not mistake an existing loop that pushes for one.
        if (!options.properties().stream().allMatch(option -> option.getValue().equals(loop.path(option.getKey())))) {
            throw Problem.invalid(
                    "This pull request has a loop already, which keeps its own options. To change them, run `reviewloop stop %s` and add it again."
                            .formatted(JsonTrees.text(loop, "id")));
        }
        return ExitCode.OK;
    }

    static void confirmIfNoModel(ServiceApiClient client, ProcessContext process, TerminalPrinter out) {
        JsonNode worker = client.get("/worker");
        if (worker.path("hasModel").asBoolean(true)) {
            return;
        }
        LoopPrinter.printWarnings(out, worker);
        out.prompt("Register it anyway, and pay for a review? [y/N] ");
        if (!process.readYesOrNo().orElse(false)) {
            throw Problem.invalid("Nothing was registered.");
        }
    }
}

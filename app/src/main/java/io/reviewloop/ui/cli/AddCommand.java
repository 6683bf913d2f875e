package io.reviewloop.ui.cli;

import io.reviewloop.loop.Mode;
import io.reviewloop.review.Effort;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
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

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description =
                    "auto (the default) pushes and replies unasked; approve holds each round for you; dry-run writes nothing to GitHub.")
    private @Nullable Mode mode;

    @Option(names = "--single-iteration", description = "Answer the findings that are there, and request no review.")
    private boolean singleIteration;

    @Option(
            names = "--effort",
            paramLabel = "EFFORT",
            description = "How hard Copilot looks, which sets a review's price: lite, balanced, max or adaptive.")
    private @Nullable Effort effort;

    @Option(names = "--follow", description = "Once converged, wake on a new push, review or comment.")
    private boolean follow;

    @Option(
            names = "--allow-confidential",
            description = "Let Copilot and models see it, though it is under embargo or of a security advisory.")
    private boolean allowConfidential;

    AddCommand(ProcessContext processContext) {
        super(processContext);
    }

    @Override
    int run(ServiceApiClient client) {
        ObjectNode options = options();
        ObjectNode request = options.deepCopy();
        request.put(
                "pullRequest",
                pullRequest == null ? CurrentBranch.current(processContext).findPullRequest(client) : pullRequest);
        JsonNode loop = client.post("/loops", request);
        printLoop(loop);
        if (!json) {
            LoopPrinter.printWarnings(out, loop);
        }
        // Fail if an existing loop has other options: a user who asked for a dry run must not mistake a loop that
        // pushes for one.
        if (!options.properties().stream().allMatch(option -> option.getValue().equals(loop.path(option.getKey())))) {
            throw new CommandException(
                    "This pull request has a loop already, which keeps its own options. To change them, run `reviewloop stop %s` and add it again."
                            .formatted(JsonTrees.text(loop, "id")));
        }
        return ExitCode.OK;
    }

    private ObjectNode options() {
        ObjectNode options = JsonTrees.object();
        if (mode != null) {
            options.put("mode", mode.name());
        }
        if (singleIteration) {
            options.put("singleIteration", true);
        }
        if (follow) {
            options.put("follow", true);
        }
        if (allowConfidential) {
            options.put("allowConfidential", true);
        }
        if (effort != null) {
            options.put("effort", effort.name());
        }
        return options;
    }
}

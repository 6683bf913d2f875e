package io.reviewloop.ui.cli;

import io.reviewloop.loop.Mode;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Effort;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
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
                    "auto (the default for a new loop) pushes and replies without asking; approve waits for your approval of each round; dry-run writes nothing to GitHub. Without this, a loop that restarts keeps its mode.")
    private @Nullable Mode mode;

    @Option(names = "--single-iteration", description = "Answer the existing findings, and request no review.")
    private boolean singleIteration;

    @Option(
            names = "--effort",
            paramLabel = "EFFORT",
            description = "The effort of Copilot's reviews, which sets their price: lite, balanced, max or adaptive.")
    private @Nullable Effort effort;

    @Option(names = "--follow", description = "After converging, start again on a new push, review or comment.")
    private boolean follow;

    @Option(
            names = "--allow-confidential",
            description =
                    "Let Copilot and models see the pull request, even if it is under embargo or belongs to a security advisory.")
    private boolean allowConfidential;

    @Override
    int run(ServiceApiClient client) {
        ObjectNode options = options();
        ObjectNode request = options.deepCopy();
        request.put(
                "pullRequest",
                pullRequest == null ? CurrentBranch.current(process).findPullRequest(client) : pullRequest);
        if (process.interactive() && !json && mode != Mode.DRY_RUN && !singleIteration) {
            confirmIfNoModel(client.get("/worker"));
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

    private void confirmIfNoModel(JsonNode worker) {
        if (worker.path("hasModel").asBoolean(true)) {
            return;
        }
        LoopPrinter.printWarnings(out, worker);
        out.prompt("Register it anyway, and pay for a review? [y/N] ");
        if (!process.readYesOrNo().orElse(false)) {
            throw Problem.invalid("Nothing was registered.");
        }
    }

    /** Returns only the options that were given. */
    private ObjectNode options() {
        ObjectNode options = JsonTrees.object()
                .put("mode", mode == null ? null : mode.name())
                .put("singleIteration", singleIteration)
                .put("follow", follow)
                .put("allowConfidential", allowConfidential)
                .put("effort", effort == null ? null : effort.name());
        return options.removeIf(value -> value.isNull() || value.equals(BooleanNode.FALSE));
    }
}

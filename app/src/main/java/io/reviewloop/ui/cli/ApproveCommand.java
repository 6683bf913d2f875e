package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "approve", description = "Shows a round's diff and replies, and asks whether to push and post them.")
final class ApproveCommand extends LoopCommand {
    @Option(
            names = "--proposal",
            paramLabel = "ID",
            description = "Approve this proposal without asking. The command fails if it has expired.")
    private @Nullable String proposalId;

    @Option(names = "--reject", description = "Discard the proposal without asking, and pause the loop.")
    private boolean reject;

    @Option(names = "--show", description = "Only print the proposal, or what a dry run would have written.")
    private boolean showOnly;

    @Override
    int run(ServiceApiClient client, JsonNode loop) {
        if (showOnly && (reject || proposalId != null)) {
            return usageError("--show changes nothing, so it cannot be combined with --proposal or --reject.");
        }
        if (proposalId != null) {
            return submitDecision(client, loop, proposalId);
        }
        if (!showOnly && !LoopPrinter.awaitsApproval(loop)) {
            throw Problem.invalid(
                    "Loop %s is %s, and nothing awaits approval. `reviewloop status %1$s` shows its status."
                            .formatted(JsonTrees.text(loop, "id"), LoopPrinter.state(loop)));
        }
        JsonNode proposal = client.get(path(loop) + "/proposal");
        String id = JsonTrees.text(proposal, "id");
        if (showOnly) {
            return print(proposal, () -> LoopPrinter.proposal(out, proposal));
        }
        if (!reject) {
            confirm(loop, proposal, id);
        }
        // Send the id of the proposal that was shown, so that a newer proposal is not approved unseen.
        return submitDecision(client, loop, id);
    }

    private void confirm(JsonNode loop, JsonNode proposal, String id) {
        TerminalPrinter printer = json ? err : out;
        ask(printer, loop, proposal);
        boolean approved = process.readYesOrNo().orElse(false);
        if (!process.interactive()) {
            printer.line("");
        }
        if (!approved) {
            throw Problem.invalid(
                    "Nothing was approved, and the proposal is still pending. `--proposal %s` approves it without asking, and `--reject` discards it."
                            .formatted(id));
        }
    }

    /** Asks on the diff's stream, so that nobody is asked about a diff that was redirected elsewhere. */
    static void ask(TerminalPrinter printer, JsonNode loop, JsonNode proposal) {
        LoopPrinter.proposal(printer, proposal);
        printer.line("");
        // A review request or a commit status has no diff or reply to show.
        if (JsonTrees.text(proposal, "diff").isEmpty()
                && proposal.path("replies").isEmpty()) {
            printer.line(JsonTrees.text(loop, "reason"));
        }
        printer.prompt("Push and post this to %s? [y/N] ".formatted(LoopPrinter.shortName(loop)));
    }

    private int submitDecision(ServiceApiClient client, JsonNode loop, String id) {
        return printLoop(client.post(
                path(loop) + (reject ? "/reject" : "/approve"),
                JsonTrees.object().put("proposalId", id)));
    }
}

package io.reviewloop.ui.cli;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "approve", description = "Shows a round's diff and replies, and asks whether to push and post them.")
final class ApproveCommand extends LoopCommand {
    @Option(
            names = "--proposal",
            paramLabel = "ID",
            description = "Approve this proposal without asking. It fails if that one has lapsed.")
    private @Nullable String proposalId;

    @Option(names = "--reject", description = "Discard the proposal without asking, and pause the loop.")
    private boolean reject;

    @Option(names = "--show", description = "Only print the proposal, or what a dry run would have written.")
    private boolean showOnly;

    ApproveCommand(ProcessContext processContext) {
        super(processContext);
    }

    @Override
    int run(ServiceApiClient client, JsonNode loop) {
        if (showOnly && (reject || proposalId != null)) {
            err.line("--show changes nothing, so it cannot go with --proposal or --reject.");
            return ExitCode.USAGE;
        }
        if (proposalId != null) {
            return submitDecision(client, loop, proposalId);
        }
        if (!showOnly && !LoopPrinter.awaitsApproval(loop)) {
            throw new CommandException(
                    "Loop %s is %s, and nothing awaits approval. `reviewloop status %1$s` shows where it stands."
                            .formatted(JsonTrees.text(loop, "id"), LoopPrinter.state(loop)));
        }
        JsonNode proposal = client.get(path(loop) + "/proposal");
        String id = JsonTrees.text(proposal, "id");
        if (showOnly && json) {
            out.json(proposal);
        } else if (showOnly) {
            LoopPrinter.proposal(out, proposal);
        } else {
            if (!reject) {
                confirm(loop, proposal, id);
            }
            // Send the id of the proposal that was shown, so that a newer proposal is not approved unseen.
            return submitDecision(client, loop, id);
        }
        return ExitCode.OK;
    }

    private void confirm(JsonNode loop, JsonNode proposal, String id) {
        TerminalPrinter terminalPrinter = json ? err : out;
        LoopPrinter.proposal(terminalPrinter, proposal);
        terminalPrinter.line("");
        // Print the question on the same stream as the diff, so that nobody is asked about a diff that was redirected
        // elsewhere.
        terminalPrinter.prompt("Push and post this to %s? [y/N] ".formatted(LoopPrinter.shortName(loop)));
        String answer = answer();
        if (!processContext.interactive()) {
            terminalPrinter.line("");
        }
        if (!answer.matches("(?i)y|yes")) {
            throw new CommandException(
                    "Nothing was approved, and the proposal is still pending. `--proposal %s` approves it without asking, and `--reject` discards it."
                            .formatted(id));
        }
    }

    private String answer() {
        try {
            String line = processContext.in().readLine();
            return line == null ? "" : line.strip();
        } catch (IOException noInput) {
            return "";
        }
    }

    private int submitDecision(ServiceApiClient client, JsonNode loop, String id) {
        printLoop(client.post(
                path(loop) + (reject ? "/reject" : "/approve"),
                JsonTrees.object().put("proposalId", id)));
        return ExitCode.OK;
    }
}

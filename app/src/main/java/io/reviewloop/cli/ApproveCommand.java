package io.reviewloop.cli;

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

    ApproveCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(Client client, JsonNode loop) {
        if (showOnly && (reject || proposalId != null)) {
            err.line("--show changes nothing, so it cannot go with --proposal or --reject.");
            return ExitCode.USAGE;
        }
        if (proposalId != null) {
            return settle(client, loop, proposalId);
        }
        if (!showOnly && !LoopText.awaitsApproval(loop)) {
            throw new Failure(
                    "Loop %s is %s, and nothing awaits approval. `reviewloop status %1$s` shows where it stands."
                            .formatted(Json.text(loop, "id"), LoopText.state(loop)));
        }
        JsonNode proposal = client.get(path(loop) + "/proposal");
        String id = Json.text(proposal, "id");
        if (showOnly && json) {
            out.json(proposal);
        } else if (showOnly) {
            LoopText.proposal(out, proposal);
        } else {
            if (!reject) {
                confirm(loop, proposal, id);
            }
            // The id of what was shown, so that a proposal that has replaced it meanwhile is not approved unseen.
            return settle(client, loop, id);
        }
        return ExitCode.OK;
    }

    private void confirm(JsonNode loop, JsonNode proposal, String id) {
        Screen screen = json ? err : out;
        LoopText.proposal(screen, proposal);
        screen.line("");
        // Beside the diff, so that nobody is asked about one that was redirected out of sight.
        screen.prompt("Push and post this to %s? [y/N] ".formatted(LoopText.shortName(loop)));
        String answer = answer();
        if (!shell.interactive()) {
            screen.line("");
        }
        if (!answer.matches("(?i)y|yes")) {
            throw new Failure(
                    "Nothing was approved, and the proposal is still pending. `--proposal %s` approves it without asking, and `--reject` discards it."
                            .formatted(id));
        }
    }

    private String answer() {
        try {
            String line = shell.in().readLine();
            return line == null ? "" : line.strip();
        } catch (IOException noInput) {
            return "";
        }
    }

    private int settle(Client client, JsonNode loop, String id) {
        show(client.post(
                path(loop) + (reject ? "/reject" : "/approve"), Json.object().put("proposalId", id)));
        return ExitCode.OK;
    }
}

package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "decide",
        description =
                "Decides a finding that needs you. Its loop carries out the decision, even if the loop has ended.")
final class DecideCommand extends ClientCommand {
    enum Choice {
        FIX,
        DECLINE
    }

    @Parameters(index = "0", paramLabel = "FINDING", description = "The finding's id, as `status` shows it.")
    private long finding;

    @Parameters(index = "1", paramLabel = "fix|decline", description = "What to do about it.")
    private Choice choice = Choice.DECLINE;

    @Parameters(
            index = "2",
            arity = "0..1",
            paramLabel = "RATIONALE",
            description = "How to fix it, or why not. A decline needs one. The reply on GitHub quotes it.")
    private @Nullable String rationale;

    @Override
    int run(ServiceApiClient client) {
        ObjectNode request = JsonTrees.object().put("action", choice.name());
        if (rationale != null) {
            request.put("rationale", rationale);
        }
        JsonNode decided = client.post("/findings/" + finding + "/decision", request);
        return print(
                decided,
                () -> out.line("Finding %s, at %s, will be %s."
                        .formatted(
                                text(decided, "id"),
                                LoopPrinter.location(decided),
                                choice == Choice.FIX ? "fixed" : "declined")));
    }
}

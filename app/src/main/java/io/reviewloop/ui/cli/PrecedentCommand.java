package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;
import static io.reviewloop.ui.cli.TerminalPrinter.excerpt;

import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;

@Command(
        name = "precedent",
        description = "Lists and deletes the decisions that the judge remembers.",
        subcommands = {PrecedentCommand.ListSubcommand.class, PrecedentCommand.Delete.class})
final class PrecedentCommand {
    @Command(name = "list", description = "Lists precedents, newest first.")
    static final class ListSubcommand extends ClientCommand {
        @Option(names = "--repository", paramLabel = "OWNER/REPO", description = "Only this repository's precedents.")
        private String repository = "";

        @Override
        int run(ServiceApiClient client) {
            List<JsonNode> precedents = client.getAllPages("/precedents", Map.of("repository", repository));
            return print(JsonTrees.page(precedents), () -> {
                if (precedents.isEmpty()) {
                    err.line(
                            "There are no precedents. One is recorded when a person declines a finding, reopens a decline or reverts a fix.");
                }
                precedents.forEach(this::describe);
            });
        }

        private void describe(JsonNode precedent) {
            out.line(
                    TerminalPrinter.Style.BOLD,
                    "%s  %s  %s  %s"
                            .formatted(
                                    text(precedent, "id"),
                                    text(precedent, "kind"),
                                    text(precedent, "repository"),
                                    text(precedent, "path")));
            out.line("    " + excerpt(text(precedent, "comment"), 100));
            String reason = text(precedent, "reason");
            out.line("    %s: %s"
                    .formatted(
                            precedent.path("person").stringValue("A person with write access"),
                            reason.isEmpty() ? "(no reason given)" : excerpt(reason, 200)));
            out.line("    " + text(precedent, "url"));
            if (precedent.hasNonNull("suggestedInstruction")) {
                out.line("    Three or more are alike. Consider this line for .github/copilot-instructions.md:");
                out.block("    ", text(precedent, "suggestedInstruction"));
            }
        }
    }

    @Command(name = "delete", description = "Deletes a precedent, so that the judge no longer sees it.")
    static final class Delete extends ClientCommand {
        @Parameters(paramLabel = "ID", description = "Its number, as `reviewloop precedent list` shows it.")
        private long id;

        @Override
        int run(ServiceApiClient client) {
            JsonNode deleted = client.post("/precedents/" + id + "/delete");
            return print(
                    deleted, () -> out.line("Deleted precedent %d of %s.".formatted(id, text(deleted, "repository"))));
        }
    }
}

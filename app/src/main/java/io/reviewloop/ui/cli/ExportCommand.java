package io.reviewloop.ui.cli;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "export",
        description = "Prints the loops' decided findings as labelled comments, one JSON object per line, for eval.")
final class ExportCommand extends ClientCommand {
    @Option(names = "--repository", paramLabel = "OWNER/REPO", description = "Only this repository's findings.")
    private @Nullable String repository;

    @Option(names = "--people-only", description = "Only findings that a person decided.")
    private boolean peopleOnly;

    @Override
    int run(ServiceApiClient client) {
        List<JsonNode> comments = client.getAllPages(
                "/labelled-comments",
                Map.of("repository", requireNonNullElse(repository, ""), "peopleOnly", String.valueOf(peopleOnly)));
        comments.forEach(out::json);
        long byPeople = comments.stream()
                .filter(each -> JsonTrees.text(each, "labelledBy").equals("person"))
                .count();
        err.line("%s, of which people labelled %d.".formatted(TextFormat.count(comments.size(), "comment"), byPeople));
        return ExitCode.OK;
    }
}

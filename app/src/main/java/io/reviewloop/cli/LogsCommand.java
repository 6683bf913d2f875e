package io.reviewloop.cli;

import io.reviewloop.model.CommitId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "logs",
        description = "Prints the whole logs of the builds that a loop ran in its latest round with any.")
final class LogsCommand extends LoopCommand {
    @Option(names = "--list", description = "List all of the loop's builds, without their logs.")
    private boolean list;

    @Option(names = "--id", paramLabel = "BUILD", description = "Print only this build's log.")
    private @Nullable Long id;

    LogsCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(Client client, JsonNode loop) {
        String path = path(loop) + "/verifications";
        List<JsonNode> builds = chosen(client.all(path, Map.of()));
        if (builds.isEmpty() && id != null) {
            throw new Failure("Loop %s has no build %d. `reviewloop logs %1$s --list` lists its builds."
                    .formatted(Json.text(loop, "id"), id));
        }
        if (builds.isEmpty()) {
            err.line("Loop %s has run no build yet.".formatted(Json.text(loop, "id")));
        }
        for (JsonNode build : builds) {
            String log = list ? "" : client.getText("%s/%s/log".formatted(path, Json.text(build, "id")));
            if (json) {
                out.json(list ? build : ((ObjectNode) build).put("log", log));
            } else {
                out.line(Screen.Style.BOLD, heading(build));
                out.block("", log);
            }
        }
        return ExitCode.OK;
    }

    private List<JsonNode> chosen(List<JsonNode> all) {
        if (id != null) {
            return all.stream().filter(build -> build.path("id").asLong() == id).toList();
        }
        return list || all.isEmpty()
                ? all
                : all.stream()
                        .filter(build -> build.path("round")
                                .equals(all.get(all.size() - 1).path("round")))
                        .toList();
    }

    private static String heading(JsonNode build) {
        return "Build %s, round %s, %s at %s: %s"
                .formatted(
                        Json.text(build, "id"),
                        Json.text(build, "round"),
                        Converters.word(Json.text(build, "subject")),
                        new CommitId(Json.text(build, "commit")).abbreviated(),
                        build.hasNonNull("failedCommand")
                                ? "failed at " + Screen.excerpt(Json.text(build, "failedCommand"), 120)
                                : "passed");
    }
}

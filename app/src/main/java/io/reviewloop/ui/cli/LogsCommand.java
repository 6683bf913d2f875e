package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

@Command(name = "logs", description = "Prints the full build logs of the latest round in which the loop ran a build.")
final class LogsCommand extends LoopCommand {
    @Option(names = "--list", description = "List all of the loop's builds, without their logs.")
    private boolean list;

    @Option(names = "--id", paramLabel = "BUILD", description = "Print only this build's log.")
    private @Nullable Long id;

    @Override
    int run(ServiceApiClient client, JsonNode loop) {
        String path = path(loop) + "/verifications";
        List<JsonNode> builds = selectBuilds(client.getAllPages(path, Map.of()));
        if (builds.isEmpty() && id != null) {
            throw Problem.invalid("Loop %s has no build %d. `reviewloop logs %1$s --list` lists its builds."
                    .formatted(JsonTrees.text(loop, "id"), id));
        }
        if (builds.isEmpty()) {
            err.line("Loop %s has run no build yet.".formatted(JsonTrees.text(loop, "id")));
        }
        for (JsonNode build : builds) {
            String log = list ? "" : client.getText("%s/%s/log".formatted(path, JsonTrees.text(build, "id")));
            if (json) {
                out.json(list ? build : ((ObjectNode) build).put("log", log));
            } else {
                out.line(TerminalPrinter.Style.BOLD, heading(build));
                out.block("", log);
            }
        }
        return ExitCode.OK;
    }

    private List<JsonNode> selectBuilds(List<JsonNode> all) {
        if (id != null) {
            return all.stream().filter(build -> build.path("id").asLong() == id).toList();
        }
        JsonNode lastRound = all.isEmpty() ? null : all.get(all.size() - 1).path("round");
        return all.stream()
                .filter(build -> list || build.path("round").equals(lastRound))
                .toList();
    }

    private static String heading(JsonNode build) {
        return "Build %s, round %s, %s at %s: %s"
                .formatted(
                        JsonTrees.text(build, "id"),
                        JsonTrees.text(build, "round"),
                        OptionConverters.toKebabCase(JsonTrees.text(build, "subject")),
                        new CommitId(JsonTrees.text(build, "commit")).abbreviated(),
                        build.hasNonNull("failedCommand")
                                ? "failed at " + TerminalPrinter.excerpt(JsonTrees.text(build, "failedCommand"), 120)
                                : "passed");
    }
}

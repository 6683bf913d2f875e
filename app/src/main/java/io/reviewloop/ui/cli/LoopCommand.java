package io.reviewloop.ui.cli;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The base class of commands that act on one loop. */
abstract class LoopCommand extends ClientCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "LOOP",
            description =
                    "A loop's id, or its pull request as a URL or owner/repo#12. Default: the current branch's pull request.")
    private @Nullable String name;

    abstract int run(ServiceApiClient client, JsonNode loop);

    final boolean namesLoop() {
        return name != null;
    }

    @Override
    int run(ServiceApiClient client) {
        String reference = name == null ? CurrentBranch.current(process).findPullRequest(client) : name.strip();
        String path = reference.matches("\\d+")
                ? "/loops/" + reference
                : "/pull-requests/loop" + ServiceApiClient.query(Map.of("pullRequest", reference));
        return run(client, client.get(path));
    }

    /** Prints the loop, and the findings that need a person. */
    final int printStatus(ServiceApiClient client, JsonNode loop) {
        List<JsonNode> findingsNeedingPerson = findingsNeedingPerson(client, loop);
        return print(((ObjectNode) loop.deepCopy()).putPOJO("findingsNeedingYou", findingsNeedingPerson), () -> {
            LoopPrinter.printSummary(out, loop);
            LoopPrinter.printWarnings(out, loop);
            LoopPrinter.printFindings(out, findingsNeedingPerson);
        });
    }

    static List<JsonNode> findingsNeedingPerson(ServiceApiClient client, JsonNode loop) {
        return client.getAllPages(path(loop) + "/findings", Map.of()).stream()
                .filter(finding -> finding.path("needsYou").asBoolean(false))
                .toList();
    }

    static String path(JsonNode loop) {
        return "/loops/" + loop.path("id").asLong();
    }
}

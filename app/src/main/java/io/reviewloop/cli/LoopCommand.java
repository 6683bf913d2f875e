package io.reviewloop.cli;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** A command about one loop. */
abstract class LoopCommand extends ClientCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "LOOP",
            description =
                    "A loop's id, or its pull request as a URL or owner/repo#12. Default: the current branch's pull request.")
    private @Nullable String name;

    LoopCommand(Shell shell) {
        super(shell);
    }

    abstract int run(Client client, JsonNode loop);

    @Override
    final int run(Client client) {
        String named = name == null ? Branch.current(shell).pullRequest(client) : name.strip();
        return run(
                client,
                client.get(
                        named.matches("\\d+")
                                ? "/loops/" + named
                                : "/pull-requests/loop" + Client.query(Map.of("pullRequest", named))));
    }

    /** The loop, with the findings that need a person. */
    final void report(Client client, JsonNode loop) {
        List<JsonNode> needYou = client.all(path(loop) + "/findings", Map.of()).stream()
                .filter(finding -> finding.path("needsYou").asBoolean(false))
                .toList();
        if (json) {
            ObjectNode whole = (ObjectNode) loop.deepCopy();
            whole.putArray("findingsNeedingYou").addAll(needYou);
            out.json(whole);
        } else {
            LoopText.summary(out, loop);
            LoopText.warnings(out, loop);
            LoopText.findings(out, needYou);
        }
    }

    static String path(JsonNode loop) {
        return "/loops/" + loop.path("id").asLong();
    }
}

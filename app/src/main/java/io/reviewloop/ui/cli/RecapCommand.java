package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;
import static java.util.stream.Collectors.joining;

import io.reviewloop.ui.cli.TerminalPrinter.Style;
import io.reviewloop.worker.Recap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "recap", description = "Shows a loop's recaps, or gives your verdict on the latest.")
final class RecapCommand extends LoopCommand {
    @Option(
            names = "--verdict",
            paramLabel = "continue|hand-off|revert-and-ship",
            description = "Pay for more rounds, take over, or revert some rounds and end the loop.")
    private Recap.@Nullable Verdict verdict;

    @Option(
            names = "--rounds",
            split = ",",
            paramLabel = "ROUND",
            description = "The rounds that revert-and-ship reverts, such as 3,4.")
    private List<Integer> rounds = new ArrayList<>();

    @Override
    int run(ServiceApiClient client) {
        return (verdict == Recap.Verdict.REVERT_AND_SHIP) == rounds.isEmpty()
                ? usageError("Give --verdict revert-and-ship and --rounds together, or neither.")
                : super.run(client);
    }

    @Override
    int run(ServiceApiClient client, JsonNode loop) {
        if (verdict != null) {
            return printLoop(client.post(
                    path(loop) + "/recap",
                    JsonTrees.object().put("verdict", verdict.name()).putPOJO("revertRounds", rounds)));
        }
        List<JsonNode> recaps = client.getAllPages(path(loop) + "/recaps", Map.of());
        return print(JsonTrees.page(recaps), () -> {
            recaps.forEach(this::printRecap);
            String hint = recaps.isEmpty()
                    ? "Loop %s has had no recap."
                    : "Give your verdict with: reviewloop recap %s --verdict continue|hand-off|revert-and-ship [--rounds 3,4]";
            out.line(hint.formatted(text(loop, "id")));
        });
    }

    private void printRecap(JsonNode recap) {
        String author = recap.path("byPerson").asBoolean()
                ? "a person"
                : recap.path("byAgent").asBoolean() ? "an agent" : "the judge";
        out.line(
                Style.BOLD,
                "Recap at round %s: %s, by %s"
                        .formatted(text(recap, "round"), OptionConverters.toKebabCase(text(recap, "verdict")), author));
        out.line("  The judge said %s:".formatted(OptionConverters.toKebabCase(text(recap, "judgeVerdict"))));
        out.block("  | ", text(recap, "rationale"));
        if (!recap.path("revertRounds").isEmpty()) {
            out.line("  Rounds to revert: "
                    + recap.path("revertRounds")
                            .valueStream()
                            .map(JsonNode::asString)
                            .collect(joining(",")));
        }
        recap.path("signals")
                .valueStream()
                .filter(signal -> signal.path("fired").asBoolean())
                .forEach(signal -> out.block("  Sign of drift: ", text(signal, "evidence")));
        out.line("");
    }
}

package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopState;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(name = "list", description = "Lists the loops, oldest first.")
final class ListCommand extends ClientCommand {
    private static final List<String> HEADINGS = List.of("ID", "PULL REQUEST", "STATE", "ROUND", "NEEDS YOU", "TITLE");

    @Option(
            names = "--state",
            paramLabel = "STATE",
            description =
                    "Only loops that are active, blocked, awaiting-approval, paused, stopped, converged, shipped, handed-off or closed.")
    private @Nullable LoopState state;

    @Option(names = "--repository", paramLabel = "OWNER/REPO", description = "Only this repository's loops.")
    private @Nullable String repository;

    @Override
    int run(ServiceApiClient client) {
        Map<String, String> filters =
                Map.of("state", state == null ? "" : state.name(), "repository", repository == null ? "" : repository);
        List<JsonNode> loops = client.getAllPages("/loops", filters);
        return print(JsonTrees.page(loops), () -> {
            if (!loops.isEmpty()) {
                printTable(loops);
            } else if (state == null && repository == null) {
                err.line("There are no loops. Start one with `reviewloop add`.");
            } else {
                err.line("No loop matches.");
            }
        });
    }

    private void printTable(List<JsonNode> loops) {
        List<List<String>> rows = loops.stream().map(ListCommand::cells).toList();
        int[] widths = HEADINGS.stream().mapToInt(String::length).toArray();
        rows.forEach(row ->
                Arrays.setAll(widths, i -> Math.max(widths[i], row.get(i).length())));
        out.line(TerminalPrinter.Style.BOLD, formatRow(HEADINGS, widths));
        for (int i = 0; i < rows.size(); i++) {
            out.line(LoopPrinter.style(loops.get(i)), formatRow(rows.get(i), widths));
        }
    }

    private static List<String> cells(JsonNode loop) {
        return List.of(
                text(loop, "id"),
                LoopPrinter.shortName(loop),
                LoopPrinter.state(loop),
                text(loop, "round"),
                needsYouCell(loop),
                TerminalPrinter.excerpt(text(loop, "title"), 60));
    }

    /** Returns the number of findings that need a person, or else what the loop itself is waiting for. */
    private static String needsYouCell(JsonNode loop) {
        if (loop.path("needsYou").asInt(0) > 0) {
            return text(loop, "needsYou");
        }
        return switch (text(loop, "state")) {
            case "HANDED_OFF" -> "hand-off";
            case "AWAITING_APPROVAL" -> "approval";
            default -> Cause.wireNamesOf(Cause.WaitsForPerson.class).contains(text(loop, "cause")) ? "yes" : "-";
        };
    }

    private static String formatRow(List<String> cells, int[] widths) {
        var line = new StringBuilder();
        for (int i = 0; i < widths.length; i++) {
            line.append(cells.get(i)).append(" ".repeat(widths[i] - cells.get(i).length() + 2));
        }
        return line.toString().stripTrailing();
    }
}

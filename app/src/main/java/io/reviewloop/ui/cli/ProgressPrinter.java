package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;

import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import tools.jackson.databind.JsonNode;

/** Prints one line for each change, which is as readable in a CI log as in a terminal. */
final class ProgressPrinter {
    private final TerminalPrinter out;
    private String lastPrinted = "";

    ProgressPrinter(TerminalPrinter out) {
        this.out = out;
    }

    static String describe(JsonNode loop, String reason) {
        return "round %s  %s  %s"
                .formatted(text(loop, "round"), LoopPrinter.state(loop), TerminalPrinter.excerpt(reason, 300));
    }

    void printIfChanged(String message) {
        if (!message.equals(lastPrinted)) {
            lastPrinted = message;
            out.line(LocalTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("HH:mm:ss  ")) + message);
        }
    }
}

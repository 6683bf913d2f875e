package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;
import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

@Command(
        name = "wait",
        description = "Shows a loop's progress until it ends. The exit status tells how it ended.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Converged, and nothing needs you",
            "1:An error",
            "2:Wrong arguments",
            "3:Converged, with findings that need you",
            "4:Handed off",
            "5:Ended in another way: stopped, closed or shipped",
            "6:Still running at the timeout"
        })
final class WaitCommand extends LoopCommand {
    private static final int CLEAN = 0;
    private static final int ESCALATED = 3;
    private static final int HANDED_OFF = 4;
    private static final int OTHER_ENDING = 5;
    private static final int TIMED_OUT = 6;

    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration MAX_OUTAGE = Duration.ofMinutes(5);

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description =
                    "Stop waiting after this time, such as 90s, 30m or 2h. The loop continues. Default: no limit.")
    private @Nullable Duration timeout;

    private String lastPrinted = "";

    @Override
    int run(ServiceApiClient client, JsonNode first) {
        long start = System.nanoTime();
        long lastResponseAt = start;
        JsonNode loop = first;
        printIfChanged(progress(loop));
        while (true) {
            try {
                OptionalInt exitStatus = exitStatus(loop);
                if (exitStatus.isPresent()) {
                    printStatus(client, loop);
                    return exitStatus.getAsInt();
                }
                if (isTimedOut(start)) {
                    return reportTimeout(loop);
                }
                sleep();
                loop = client.call(path(loop), REQUEST_TIMEOUT, null);
                lastResponseAt = System.nanoTime();
                printIfChanged(progress(loop));
            } catch (Problem problem) {
                if (problem.kind() != Problem.Kind.UNAVAILABLE || hasPassed(MAX_OUTAGE, lastResponseAt)) {
                    throw problem;
                }
                printIfChanged("The service does not answer. Waiting for it to come back.");
                if (isTimedOut(start)) {
                    return reportTimeout(loop);
                }
                sleep();
            }
        }
    }

    /** Auto-merge can close a converged loop between two polls. */
    private static boolean wasMergedAfterConverging(JsonNode loop) {
        JsonNode proof = loop.path("proof");
        return text(loop, "cause").equals("merged")
                && proof.isObject()
                && proof.path("revertedRounds").isEmpty()
                && proof.path("escalated").isEmpty();
    }

    /** Returns empty while the loop runs. A state that this release does not know counts as running. */
    private static OptionalInt exitStatus(JsonNode loop) {
        return switch (text(loop, "state")) {
            case "CONVERGED" -> OptionalInt.of(loop.path("needsYou").asInt(0) > 0 ? ESCALATED : CLEAN);
            case "HANDED_OFF" -> OptionalInt.of(HANDED_OFF);
            case "CLOSED" -> OptionalInt.of(wasMergedAfterConverging(loop) ? CLEAN : OTHER_ENDING);
            case "STOPPED", "SHIPPED" -> OptionalInt.of(OTHER_ENDING);
            default -> OptionalInt.empty();
        };
    }

    private static String progress(JsonNode loop) {
        String reason = TerminalPrinter.excerpt(text(loop, "reason"), 300);
        String line = "round %s  %s  %s".formatted(text(loop, "round"), LoopPrinter.state(loop), reason);
        return LoopPrinter.awaitsApproval(loop) ? line + " Run: reviewloop approve " + text(loop, "id") : line;
    }

    /** Prints one line for each change, which is as readable in a CI log as in a terminal. */
    private void printIfChanged(String message) {
        if (!message.equals(lastPrinted)) {
            lastPrinted = message;
            err.line(LocalTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("HH:mm:ss  ")) + message);
        }
    }

    private int reportTimeout(JsonNode lastSeen) {
        printLoop(lastSeen);
        err.line(
                "Gave up after %s. The loop is left as it is.".formatted(TextFormat.duration(requireNonNull(timeout))));
        return TIMED_OUT;
    }

    private boolean isTimedOut(long start) {
        return timeout != null && hasPassed(timeout, start);
    }

    private static boolean hasPassed(Duration time, long since) {
        return Duration.ofNanos(System.nanoTime() - since).compareTo(time) >= 0;
    }

    static void sleep() {
        try {
            Thread.sleep(POLL_INTERVAL.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.invalid("Interrupted.");
        }
    }
}

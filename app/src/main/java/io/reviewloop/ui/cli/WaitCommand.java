package io.reviewloop.ui.cli;

import static io.reviewloop.ui.cli.JsonTrees.text;
import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Duration;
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
    private static final Duration POLL_INTERVAL = Duration.ofMillis(500);
    private static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration MAX_OUTAGE = Duration.ofMinutes(5);

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description =
                    "Stop waiting after this time, such as 90s, 30m or 2h. The loop continues. Default: no limit.")
    private @Nullable Duration timeout;

    @Override
    int run(ServiceApiClient client, JsonNode first) {
        long start = System.nanoTime();
        long lastResponseAt = start;
        JsonNode loop = first;
        var progress = new ProgressPrinter(err);
        progress.printIfChanged(describe(loop));
        while (true) {
            try {
                OptionalInt exitStatus = LoopExitStatus.of(loop);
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
                progress.printIfChanged(describe(loop));
            } catch (Problem problem) {
                if (problem.kind() != Problem.Kind.UNAVAILABLE || hasPassed(MAX_OUTAGE, lastResponseAt)) {
                    throw problem;
                }
                progress.printIfChanged("The service does not answer. Waiting for it to come back.");
                if (isTimedOut(start)) {
                    return reportTimeout(loop);
                }
                sleep();
            }
        }
    }

    private static String describe(JsonNode loop) {
        String line = ProgressPrinter.describe(loop, text(loop, "reason"));
        return LoopPrinter.awaitsApproval(loop) ? line + " Run: reviewloop approve " + text(loop, "id") : line;
    }

    private int reportTimeout(JsonNode lastSeen) {
        printLoop(lastSeen);
        err.line(
                "Gave up after %s. The loop is left as it is.".formatted(TextFormat.duration(requireNonNull(timeout))));
        return LoopExitStatus.TIMED_OUT;
    }

    private boolean isTimedOut(long start) {
        return timeout != null && hasPassed(timeout, start);
    }

    static boolean hasPassed(Duration time, long since) {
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

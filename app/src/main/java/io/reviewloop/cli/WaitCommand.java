package io.reviewloop.cli;

import static io.reviewloop.cli.Json.text;
import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Prose;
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
            "6:Not ended when the time was up"
        })
final class WaitCommand extends LoopCommand {
    private static final int CLEAN = 0;
    private static final int ESCALATED = 3;
    private static final int HANDED_OFF = 4;
    private static final int OTHER_ENDING = 5;
    private static final int TIMED_OUT = 6;

    private static final Duration POLL = Duration.ofMillis(500);
    private static final Duration ONE_CALL = Duration.ofSeconds(5);
    private static final Duration LONGEST_OUTAGE = Duration.ofMinutes(5);

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            description = "Give up after this long, such as 90s, 30m or 2h. The loop goes on. Default: no limit.")
    private @Nullable Duration timeout;

    private String lastSaid = "";

    WaitCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(Client client, JsonNode first) {
        long start = System.nanoTime();
        long lastAnswer = start;
        JsonNode loop = first;
        say(progress(loop));
        while (true) {
            try {
                OptionalInt ending = ending(loop);
                if (ending.isPresent()) {
                    report(client, loop);
                    return ending.getAsInt();
                }
                if (isLate(start)) {
                    return giveUp(loop);
                }
                pause();
                loop = client.get(path(loop), ONE_CALL);
                lastAnswer = System.nanoTime();
                say(progress(loop));
            } catch (Failure failure) {
                if (!failure.isOutage() || hasPassed(LONGEST_OUTAGE, lastAnswer)) {
                    throw failure;
                }
                say("The service does not answer. Waiting for it to come back.");
                if (isLate(start)) {
                    return giveUp(loop);
                }
                pause();
            }
        }
    }

    /** A state that this release does not know is taken to be one more way of going on. */
    private static OptionalInt ending(JsonNode loop) {
        return switch (text(loop, "state")) {
            case "CONVERGED" -> OptionalInt.of(loop.path("needsYou").asInt(0) > 0 ? ESCALATED : CLEAN);
            case "HANDED_OFF" -> OptionalInt.of(HANDED_OFF);
            case "STOPPED", "CLOSED", "SHIPPED" -> OptionalInt.of(OTHER_ENDING);
            default -> OptionalInt.empty();
        };
    }

    private static String progress(JsonNode loop) {
        String line = "round %s  %s  %s"
                .formatted(text(loop, "round"), LoopText.state(loop), Screen.excerpt(text(loop, "reason"), 300));
        return LoopText.awaitsApproval(loop) ? line + " Run: reviewloop approve " + text(loop, "id") : line;
    }

    /** One line for each change, which reads as well in a CI log as on a terminal. */
    private void say(String news) {
        if (!news.equals(lastSaid)) {
            lastSaid = news;
            err.line(LocalTime.now(ZoneId.systemDefault()).format(DateTimeFormatter.ofPattern("HH:mm:ss  ")) + news);
        }
    }

    private int giveUp(JsonNode lastSeen) {
        show(lastSeen);
        err.line("Gave up after %s. The loop is left as it is.".formatted(Prose.duration(requireNonNull(timeout))));
        return TIMED_OUT;
    }

    private boolean isLate(long start) {
        return timeout != null && hasPassed(timeout, start);
    }

    private static boolean hasPassed(Duration time, long since) {
        return Duration.ofNanos(System.nanoTime() - since).compareTo(time) >= 0;
    }

    private static void pause() {
        try {
            Thread.sleep(POLL.toMillis());
        } catch (InterruptedException e) {
            throw Failure.interrupted();
        }
    }
}

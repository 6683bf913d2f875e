package io.reviewloop.loop;

import io.reviewloop.config.Settings;
import io.reviewloop.ledger.OldLogs;
import io.reviewloop.workspace.Mirrors;
import java.time.Clock;
import java.time.Instant;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Clears away what has not been used for long. Each node has its own files, and the database takes no harm from two. */
@Component
public record Janitor(Mirrors mirrors, OldLogs logs, Settings settings, Clock clock) {
    @Scheduled(initialDelayString = "5m", fixedDelayString = "1h")
    public void tidy() {
        // Files first, as the database may be out of room. They bear the machine's time.
        mirrors.removeUnusedSince(Instant.now().minus(settings.keep().mirrors()));
        logs.removeBefore(clock.instant().minus(settings.keep().logs()));
    }
}

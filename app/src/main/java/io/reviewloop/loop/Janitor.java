package io.reviewloop.loop;

import java.time.Clock;
import org.springframework.stereotype.Component;
import java.time.Instant;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.ledger.OldLogs;
import org.springframework.scheduling.annotation.Scheduled;
import io.reviewloop.config.Settings;

/** Clears away what has not been used for long. Each node has its own files, and the database takes no harm from two. */
@Component
public record Janitor(Mirrors mirrors, OldLogs logs, Settings settings, Clock clock) {
    @Scheduled(initialDelayString = "5m", fixedDelayString = "1h")
    public void tidy() {
        logs.removeBefore(clock.instant().minus(settings.keep().logs()));
        // Files bear the machine's time.
        mirrors.removeUnusedSince(Instant.now().minus(settings.keep().mirrors()));
    }
}

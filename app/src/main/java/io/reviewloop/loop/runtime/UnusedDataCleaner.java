package io.reviewloop.loop.runtime;

import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.store.LogRetentionStore;
import io.reviewloop.workspace.git.GitMirrorManager;
import java.time.Clock;
import java.time.Instant;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Removes old mirrors and logs. Every node runs it for its own files; cleaning the database twice is harmless. */
@Component
public record UnusedDataCleaner(
        GitMirrorManager mirrors, LogRetentionStore logs, LoopSettings.Keep settings, Clock clock) {
    @Scheduled(initialDelayString = "5m", fixedDelayString = "1h")
    public void removeUnused() {
        // Files go first, because the database may be out of disk space. Their timestamps come from the system clock,
        // not the injected one.
        mirrors.removeUnusedSince(Instant.now().minus(settings.mirrors()));
        logs.removeBefore(clock.instant().minus(settings.logs()));
    }
}

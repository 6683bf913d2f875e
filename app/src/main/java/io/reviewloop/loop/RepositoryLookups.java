package io.reviewloop.loop;

import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Looks up repositories' ids from the start, so that they are known before a name can pass to another repository. A node
 * that is told to run no jobs leaves this out too.
 */
@Component
@ConditionalOnBooleanProperty(name = "spring.quartz.auto-startup", matchIfMissing = true)
public record RepositoryLookups(KnownRepositories repositories) {
    @Scheduled(fixedDelayString = "1h")
    public void run() {
        repositories.lookUpMissingIds();
    }
}

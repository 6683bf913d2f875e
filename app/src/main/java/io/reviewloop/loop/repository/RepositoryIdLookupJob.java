package io.reviewloop.loop.repository;

import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Looks up repositories' ids at startup and then hourly, so that they are known before a name can pass to another
 * repository. It is disabled on a node that is configured to run no jobs.
 */
@Component
@ConditionalOnBooleanProperty(name = "spring.quartz.auto-startup", matchIfMissing = true)
public record RepositoryIdLookupJob(RepositoryIdentityTracker repositories) {
    @Scheduled(fixedDelayString = "1h")
    public void run() {
        repositories.lookUpMissingIds();
    }
}

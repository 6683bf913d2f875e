package io.reviewloop.loop.repository;

import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Looks up repositories' ids at startup and hourly, so that they are known before a name can change hands. */
@Component
@ConditionalOnBooleanProperty(name = "spring.quartz.auto-startup", matchIfMissing = true)
public record RepositoryIdLookupJob(RepositoryIdentityTracker repositories) {
    @Scheduled(fixedDelayString = "1h")
    public void run() {
        repositories.lookUpMissingIds();
    }
}

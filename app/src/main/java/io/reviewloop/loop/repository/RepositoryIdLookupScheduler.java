package io.reviewloop.loop.repository;

import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.jobs.CredentialJobScheduler;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Has repositories' ids looked up at startup and hourly, so that they are known before a name can change hands. */
@Component
@ConditionalOnBooleanProperty(name = "spring.quartz.auto-startup", matchIfMissing = true)
record RepositoryIdLookupScheduler(
        RepositoryIdentityTracker repositories, GitHubClientRegistry githubs, CredentialJobScheduler jobs) {

    @Scheduled(fixedDelayString = "1h")
    void schedule() {
        githubs.credentialsOf(repositories.listOwnersLackingIds())
                .forEach(credential -> jobs.runSoon(credential, RepositoryIdLookupJob.class));
    }
}

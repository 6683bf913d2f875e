package io.reviewloop.loop.repository;

import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.jobs.CredentialJob;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobExecutionContext;

/** Looks up the ids that one credential's repositories lack. */
@DisallowConcurrentExecution
record RepositoryIdLookupJob(RepositoryIdentityTracker repositories, GitHubClientRegistry githubs)
        implements CredentialJob {

    @Override
    public void run(String credential, JobExecutionContext context) {
        repositories.lookUpMissingIds(githubs.ownersUsing(credential, repositories::listOwnersLackingIds)::contains);
    }
}

package io.reviewloop.loop.runtime;

import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.store.PollingStore;
import java.time.Duration;
import java.util.List;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;

/**
 * Gives each credential that has loops its polling jobs, and removes those of the others. Quartz stores this class's
 * name, so renaming it needs a migration.
 */
@DisallowConcurrentExecution
record PollingSetupJob(PollingStore store, CredentialJobScheduler jobs, LoopSettings.Poll settings) implements Job {

    @Override
    public void execute(JobExecutionContext context) {
        List<String> owners = store.listOwners();
        jobs.repeatFor(owners, ProbeJob.class, settings.interval());
        jobs.repeatFor(owners, ClosedPullRequestJob.class, Duration.ofMinutes(1));
    }
}

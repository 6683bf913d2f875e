package io.reviewloop.github.jobs;

import org.quartz.Job;
import org.quartz.JobExecutionContext;

/** A job that calls GitHub with one credential. Quartz stores its class's name, so renaming one needs a migration. */
public interface CredentialJob extends Job {

    /** {@code credential} is a name that {@code GitHubClient.name} returns. */
    void run(String credential, JobExecutionContext context);

    @Override
    default void execute(JobExecutionContext context) {
        run(context.getJobDetail().getKey().getName(), context);
    }
}

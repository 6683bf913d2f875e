package io.reviewloop.enrolment;

import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.loop.LoopSettings;
import java.time.Clock;
import java.time.Duration;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;

/**
 * Gives an {@link EnrolmentJob} to each credential that has watch rules or queued candidates. Quartz stores this class's
 * name, so renaming it needs a migration.
 */
@DisallowConcurrentExecution
record EnrolmentSetupJob(
        EnrolmentScheduler schedule,
        EnrolmentStore store,
        CredentialJobScheduler jobs,
        LoopSettings.Poll poll,
        Clock clock)
        implements Job {
    /** Only recent passes are examined, so that a run does not read every loop. After a longer outage, the loop's next pass counts. */
    private static final Duration LONGEST_DELAY = Duration.ofMinutes(10);

    @Override
    public void execute(JobExecutionContext context) {
        // Without rules, this node would remove the jobs that another node has scheduled.
        if (schedule.hasRules()) {
            store.enqueueLabelBoundLoopsAfterPass(
                    clock.instant(), poll.interval().plus(LONGEST_DELAY));
            jobs.repeatFor(schedule.listOwners(), EnrolmentJob.class, poll.interval());
        }
    }
}

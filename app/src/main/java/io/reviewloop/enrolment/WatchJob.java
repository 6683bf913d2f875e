package io.reviewloop.enrolment;

import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;

/**
 * Runs the watch rules on one node at a time. Quartz stores this class's name, so it stays in this package and
 * delegates the work.
 */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public final class WatchJob implements Job {
    public interface Work {
        void run(JobExecutionContext context);
    }

    private final Work work;

    WatchJob(Work work) {
        this.work = work;
    }

    @Override
    public void execute(JobExecutionContext context) {
        work.run(context);
    }
}

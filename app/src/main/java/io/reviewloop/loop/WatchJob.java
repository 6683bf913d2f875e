package io.reviewloop.loop;

import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;

/** Runs the watch rules once in the cluster. Quartz stores this class's name, so it stays in this package, and the work is elsewhere. */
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

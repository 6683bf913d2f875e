package io.reviewloop.loop;

import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;

/** Quartz stores this class's name, so it keeps it. */
@DisallowConcurrentExecution
final class PassJob implements Job {
    private final Passes passes;

    PassJob(Passes passes) {
        this.passes = passes;
    }

    @Override
    public void execute(JobExecutionContext context) {
        long loopId = Long.parseLong(context.getJobDetail().getKey().getName());
        LogContext.run(loopId, () -> Meters.timePass(() -> passes.run(loopId)));
    }
}

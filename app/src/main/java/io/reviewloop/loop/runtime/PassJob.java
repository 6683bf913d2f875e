package io.reviewloop.loop.runtime;

import io.reviewloop.loop.LoopMetrics;
import io.reviewloop.platform.LoopLogContext;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;

/** The Quartz job that runs one pass. Quartz stores this class's name, so renaming it needs a migration. */
@DisallowConcurrentExecution
record PassJob(PassRunner passes) implements Job {

    @Override
    public void execute(JobExecutionContext context) {
        long loopId = Long.parseLong(context.getJobDetail().getKey().getName());
        LoopLogContext.run(loopId, () -> LoopMetrics.timePass(() -> passes.run(loopId)));
    }
}

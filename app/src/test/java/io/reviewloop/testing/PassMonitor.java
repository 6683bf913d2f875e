package io.reviewloop.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.listeners.JobListenerSupport;

/** Tells a test when the service's passes end, so that the test need not poll. */
final class PassMonitor extends JobListenerSupport {
    private static final String JOB_GROUP = "pass";

    /** A test may wait for something that happens in the middle of a pass, or outside one. */
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(400);

    private final Phaser endedPasses = new Phaser(1);

    void listenTo(Scheduler scheduler) {
        try {
            scheduler.getListenerManager().addJobListener(this, GroupMatcher.jobGroupEquals(JOB_GROUP));
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public String getName() {
        return "test-pass-monitor";
    }

    /** Synchronized, because a phaser with one party rejects two arrivals at once. */
    @Override
    public synchronized void jobWasExecuted(JobExecutionContext context, JobExecutionException failure) {
        endedPasses.arrive();
    }

    /** Wraps a query for polling. Each call after the first waits until a pass has ended since the previous call. */
    <T> Callable<T> afterEachPass(Supplier<T> query) {
        var seen = new AtomicInteger(-1);
        return () -> {
            if (seen.get() >= 0) {
                awaitEndAfter(seen.get());
            }
            seen.set(endedPasses.getPhase());
            return query.get();
        };
    }

    private void awaitEndAfter(int count) throws InterruptedException {
        try {
            endedPasses.awaitAdvanceInterruptibly(count, LONGEST_PAUSE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (TimeoutException noPassEnded) {
            // The caller queries anyway.
        }
    }

    /** Quartz deletes a loop's job once no pass is running or queued. */
    static void awaitNoPass(Scheduler scheduler, long loopId) {
        JobKey job = JobKey.jobKey(String.valueOf(loopId), JOB_GROUP);
        LoopHandle.awaitWithTimeout().pollInterval(Duration.ofMillis(20)).until(() -> !scheduler.checkExists(job));
    }
}

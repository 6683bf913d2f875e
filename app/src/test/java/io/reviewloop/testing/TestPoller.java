package io.reviewloop.testing;

import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.runtime.ProbeJob;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.quartz.JobDataMap;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.TriggerKey;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs the service's probe in place of Quartz, which needs about 30 SQL statements to start a job. Scenarios poll five
 * times a second, so that would be half of all their statements. UpgradeTest and the tests of the jar leave it to Quartz.
 */
final class TestPoller implements AutoCloseable {
    /** While a job runs, a probe mostly finds that job's own writes, so only one in this many is made. */
    private static final int INTERVALS_WHILE_BUSY = 4;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(BasicThreadFactory.builder()
                    .namingPattern("test-poller")
                    .daemon(true)
                    .build());
    private final JobDataMap shared = new JobDataMap();
    private final Scheduler scheduler;
    private final ProbeJob probe;
    private int skipped;

    /** Does nothing if the test starts the scheduler itself. */
    TestPoller(ApplicationContext service) {
        scheduler = service.getBean(Scheduler.class);
        probe = service.getAutowireCapableBeanFactory().createBean(ProbeJob.class);
        long interval = service.getBean(LoopSettings.Poll.class).interval().toMillis();
        try {
            if (scheduler.isStarted()) {
                // Outside a transaction Quartz holds no lock, and a firing at the same time would restore the trigger.
                service.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> removeTriggers());
                var unused = timer.scheduleWithFixedDelay(this::poll, interval, interval, TimeUnit.MILLISECONDS);
            }
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    private void removeTriggers() {
        try {
            scheduler.unscheduleJob(TriggerKey.triggerKey("probe"));
            // This job would fire in the middle of whichever test is running. A test that needs it runs it.
            scheduler.unscheduleJob(TriggerKey.triggerKey("closed-pull-requests"));
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    private void poll() {
        try {
            if (scheduler.getCurrentlyExecutingJobs().isEmpty() || ++skipped == INTERVALS_WHILE_BUSY) {
                skipped = 0;
                probe.run(shared);
            }
        } catch (SchedulerException | RuntimeException e) {
            // Quartz too would log the failure and run the job again.
            LoggerFactory.getLogger(TestPoller.class).warn("The probe failed", e);
        }
    }

    /** Returns once the probe that is running, if any, has ended. */
    void awaitRunningProbe() {
        CompletableFuture.runAsync(() -> {}, timer).join();
    }

    @Override
    public void close() {
        timer.shutdown();
        LoopHandle.awaitWithTimeout().pollInterval(Duration.ofMillis(10)).until(timer::isTerminated);
    }
}

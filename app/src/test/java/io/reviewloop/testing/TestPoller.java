package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThatCode;

import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.runtime.ClosedPullRequestJob;
import io.reviewloop.loop.runtime.ProbeJob;
import io.reviewloop.loop.store.PollingStore;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.quartz.JobDataMap;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Runs the service's probe in place of Quartz, which needs about 30 SQL statements to start a job. Scenarios poll five
 * times a second, so that would be half of all their statements. UpgradeTest and the tests of the jar leave it to Quartz.
 */
final class TestPoller implements AutoCloseable {
    /** While a job runs, a probe mostly finds that job's own writes, so only one in this many is made. */
    private static final int INTERVALS_WHILE_BUSY = 4;

    /** A test may shorten the polling interval to hurry other timers, and more probes would only cost time. */
    private static final long SHORTEST_INTERVAL_MILLIS = 200;

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(BasicThreadFactory.builder()
                    .namingPattern("test-poller")
                    .daemon(true)
                    .build());
    private final Map<String, JobDataMap> jobData = new HashMap<>();
    private final ApplicationContext service;
    private final Scheduler scheduler;
    private final ProbeJob probe;
    private int skipped;
    private volatile boolean leftToQuartz;

    /** Does nothing if the test starts the scheduler itself. */
    TestPoller(ApplicationContext service) {
        this.service = service;
        scheduler = service.getBean(Scheduler.class);
        probe = service.getAutowireCapableBeanFactory().createBean(ProbeJob.class);
        long interval =
                Math.max(service.getBean(LoopSettings.Poll.class).interval().toMillis(), SHORTEST_INTERVAL_MILLIS);
        try {
            if (scheduler.isStarted()) {
                removeTriggers();
                var unused = timer.scheduleWithFixedDelay(this::poll, interval, interval, TimeUnit.MILLISECONDS);
            }
        } catch (SchedulerException e) {
            throw new IllegalStateException(e);
        }
    }

    private void removeTriggers() {
        // Outside a transaction Quartz holds no lock, and a firing at the same time would restore the trigger.
        service.getBean(TransactionTemplate.class)
                .executeWithoutResult(
                        transaction -> assertThatCode(() -> scheduler.unscheduleJob(TriggerKey.triggerKey("probe")))
                                .doesNotThrowAnyException());
        LoopHandle.awaitWithTimeout()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> service.getBean(JdbcClient.class)
                        .sql("SELECT NOT EXISTS (SELECT FROM qrtz_fired_triggers WHERE trigger_name = 'probe')")
                        .query(Boolean.class)
                        .single());
        CredentialJobScheduler jobs = service.getBean(CredentialJobScheduler.class);
        jobs.repeatFor(List.of(), ProbeJob.class, Duration.ZERO);
        // This job would fire in the middle of whichever test is running. A test that needs it runs it.
        jobs.repeatFor(List.of(), ClosedPullRequestJob.class, Duration.ZERO);
    }

    /** Quartz polls, as it does in production, until the result is closed. */
    AutoCloseable leaveToQuartz() throws SchedulerException {
        leftToQuartz = true;
        awaitRunningProbe();
        scheduler.scheduleJob(service.getBean("probeTrigger", Trigger.class)
                .getTriggerBuilder()
                .startNow()
                .build());
        return () -> {
            removeTriggers();
            leftToQuartz = false;
        };
    }

    List<String> credentialsWithLoops() {
        return service.getBean(GitHubClientRegistry.class)
                .credentialsOf(service.getBean(PollingStore.class).listOwners());
    }

    private void poll() {
        if (leftToQuartz) {
            return;
        }
        try {
            if (scheduler.getCurrentlyExecutingJobs().isEmpty() || ++skipped == INTERVALS_WHILE_BUSY) {
                skipped = 0;
                credentialsWithLoops()
                        .forEach(credential ->
                                probe.run(credential, jobData.computeIfAbsent(credential, first -> new JobDataMap())));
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

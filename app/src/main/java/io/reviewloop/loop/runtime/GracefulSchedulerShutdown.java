package io.reviewloop.loop.runtime;

import io.reviewloop.github.jobs.CredentialJobScheduler;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.stereotype.Component;

/**
 * Gives running passes and polls a limited time to finish when the service stops. Quartz's own wait has no timeout, and never
 * ends if the database is down. Passes that are still running afterwards are recovered as after a crash.
 */
@Component
record GracefulSchedulerShutdown(
        Scheduler scheduler, CredentialJobScheduler credentialJobs, LifecycleProperties lifecycle)
        implements DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(GracefulSchedulerShutdown.class);

    @Override
    public void destroy() throws InterruptedException {
        List<Thread> threads = List.of(startShutdown(scheduler), startShutdown(credentialJobs.quartz()));
        long deadline =
                System.nanoTime() + lifecycle.getTimeoutPerShutdownPhase().toNanos();
        for (Thread thread : threads) {
            TimeUnit.NANOSECONDS.timedJoin(thread, deadline - System.nanoTime());
        }
        if (threads.get(0).isAlive()) {
            log.warn("Some passes have not ended in time. Another node, or the next start, makes them again.");
        }
    }

    private static Thread startShutdown(Scheduler scheduler) {
        var thread = new Thread(() -> shutDown(scheduler), "scheduler-shutdown");
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    private static void shutDown(Scheduler scheduler) {
        try {
            scheduler.shutdown(true);
        } catch (SchedulerException e) {
            log.warn("The scheduler did not stop in good order. {}", e.getMessage());
        }
    }
}

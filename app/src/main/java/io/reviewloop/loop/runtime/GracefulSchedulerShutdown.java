package io.reviewloop.loop.runtime;

import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.stereotype.Component;

/**
 * Gives running passes a limited time to finish when the service stops. Quartz's own wait has no timeout, and never
 * ends if the database is down. Passes that are still running afterwards are recovered as after a crash.
 */
@Component
record GracefulSchedulerShutdown(Scheduler scheduler, LifecycleProperties lifecycle) implements DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(GracefulSchedulerShutdown.class);

    @Override
    public void destroy() throws InterruptedException {
        var shutdownThread = new Thread(this::shutDown, "scheduler-shutdown");
        shutdownThread.setDaemon(true);
        shutdownThread.start();
        shutdownThread.join(Math.max(1, lifecycle.getTimeoutPerShutdownPhase().toMillis()));
        if (shutdownThread.isAlive()) {
            log.warn("Some passes have not ended in time. Another node, or the next start, makes them again.");
        }
    }

    private void shutDown() {
        try {
            scheduler.shutdown(true);
        } catch (SchedulerException e) {
            log.warn("The scheduler did not stop in good order. {}", e.getMessage());
        }
    }
}

package io.reviewloop;

import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.stereotype.Component;

/**
 * Gives running passes time to end when the service stops. Quartz's own wait has no limit, and without its database it
 * never ends. What is still running afterwards is recovered as after a crash.
 */
@Component
record Drain(Scheduler scheduler, LifecycleProperties lifecycle) implements DisposableBean {
    private static final Logger log = LoggerFactory.getLogger(Drain.class);

    @Override
    public void destroy() throws InterruptedException {
        var waiting = new Thread(this::shutDown, "drain");
        waiting.setDaemon(true);
        waiting.start();
        waiting.join(Math.max(1, lifecycle.getTimeoutPerShutdownPhase().toMillis()));
        if (waiting.isAlive()) {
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

package io.reviewloop.platform.database;

import java.io.IOException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.LivenessState;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Restarts the embedded PostgreSQL when it dies, and fails the liveness probe until a restart succeeds. */
@Component
class DatabaseSupervisor {
    private static final Logger log = LoggerFactory.getLogger(DatabaseSupervisor.class);

    private final JdbcConnectionDetails database;
    private final ApplicationEventPublisher events;

    /** A dedicated thread, because the shared ones all wait for a connection while the database is down. */
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor(work -> {
        var thread = new Thread(work, "database-supervisor");
        thread.setDaemon(true);
        return thread;
    });

    private boolean restartFailed;

    DatabaseSupervisor(JdbcConnectionDetails database, ApplicationEventPublisher events) {
        this.database = database;
        this.events = events;
    }

    @EventListener(ApplicationReadyEvent.class)
    void start() {
        if (database instanceof EmbeddedDatabase embedded) {
            var unused = timer.scheduleWithFixedDelay(() -> check(embedded), 1, 1, TimeUnit.SECONDS);
        }
    }

    /** The signal that stops the service may also stop PostgreSQL, which must then not be restarted. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        timer.shutdownNow();
    }

    void check(EmbeddedDatabase embedded) {
        try {
            if (!embedded.isRunning()) {
                if (!restartFailed) {
                    log.warn("The embedded PostgreSQL has stopped. Restarting it.");
                }
                embedded.restart();
                log.warn(
                        "The embedded PostgreSQL has been restarted. Loops continue as soon as it accepts connections.");
            }
            if (restartFailed) {
                restartFailed = false;
                AvailabilityChangeEvent.publish(events, this, LivenessState.CORRECT);
            }
        } catch (IOException | RuntimeException e) {
            if (!restartFailed && !timer.isShutdown()) {
                restartFailed = true;
                log.error(
                        "The embedded PostgreSQL could not be restarted. The service keeps trying. Until it succeeds, all loops wait and the liveness probe answers 503. {}",
                        e.getMessage());
                AvailabilityChangeEvent.publish(events, this, LivenessState.BROKEN);
            }
        }
    }
}

package io.reviewloop.agent;

import io.reviewloop.github.GitHubException;
import io.reviewloop.ledger.Errands;
import io.reviewloop.workspace.GitException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Sees errands through that no pass waits for any more: after a pause, a stop, a deadline or a crash. */
public final class Sweeper implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Sweeper.class);

    private final Errands errands;
    private final Follower follower;
    /** Its own, since it waits for the network. */
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("sweeper-"));

    public Sweeper(Errands errands, Follower follower, Duration interval) {
        this.errands = errands;
        this.follower = follower;
        var unused = thread.scheduleWithFixedDelay(
                () -> survive(this::sweep), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void sweep() {
        errands.open().stream()
                .takeWhile(branch -> !thread.isShutdown())
                .forEach(branch -> survive(() -> follower.advance(branch)));
    }

    private static void survive(Runnable work) {
        try {
            work.run();
        } catch (GitHubException | GitException | CancellationException e) {
            log.debug("A task of the coding agent is left for the next sweep. {}", e.getMessage());
        } catch (RuntimeException e) {
            log.warn("The coding agent's tasks could not be swept: {}", e.toString());
        }
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            thread.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

package io.reviewloop.loop.codingagent;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.workspace.git.GitException;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** Polls the coding agent's open tasks, including those of loops that were paused or stopped. */
public final class CodingAgentTaskSweeper implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(CodingAgentTaskSweeper.class);

    private final CodingAgentTaskStore agentTasks;
    private final CodingAgentTaskTracker taskTracker;
    /** A dedicated thread, because sweeping blocks on the network. */
    private final ScheduledExecutorService executor =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("sweeper-"));

    public CodingAgentTaskSweeper(
            CodingAgentTaskStore agentTasks, CodingAgentTaskTracker taskTracker, Duration interval) {
        this.agentTasks = agentTasks;
        this.taskTracker = taskTracker;
        var unused = executor.scheduleWithFixedDelay(
                () -> runAndLogFailure(this::sweep), interval.toMillis(), interval.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void sweep() {
        agentTasks.listOpenBranches().stream()
                .takeWhile(branch -> !executor.isShutdown())
                .forEach(branch -> runAndLogFailure(() -> taskTracker.advance(branch)));
    }

    private static void runAndLogFailure(Runnable work) {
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
        executor.shutdownNow();
        try {
            executor.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

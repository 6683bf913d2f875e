package io.reviewloop.loop.codingagent;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.workspace.git.GitException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/** Polls the open tasks, whichever worker is configured now, also for loops that were paused or stopped. */
@Component
final class CodingAgentTaskSweeper implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(CodingAgentTaskSweeper.class);

    private static final int POLLS_PER_SWEEP = 4;

    /** A dedicated thread, because sweeping blocks on the network. */
    private final ScheduledExecutorService executor =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("sweeper-"));

    CodingAgentTaskSweeper(
            CodingAgentTaskStore agentTasks, CodingAgentTaskTracker taskTracker, LoopSettings.Poll poll) {
        long interval = poll.interval().multipliedBy(POLLS_PER_SWEEP).toMillis();
        Runnable sweep = () -> agentTasks.listOpenBranches().stream()
                .takeWhile(branch -> !executor.isShutdown())
                .forEach(branch -> runAndLogFailure(() -> taskTracker.advance(branch)));
        var unused = executor.scheduleWithFixedDelay(
                () -> runAndLogFailure(sweep), interval, interval, TimeUnit.MILLISECONDS);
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

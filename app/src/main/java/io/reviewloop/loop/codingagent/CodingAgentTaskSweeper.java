package io.reviewloop.loop.codingagent;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.workspace.git.GitException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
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

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("sweeper-timer-"));

    /** Each owner gets a thread, because git uses the token of the owner's installation, which may hang. */
    private final ExecutorService executor = Executors.newCachedThreadPool(new CustomizableThreadFactory("sweeper-"));

    private final Set<String> busyOwners = ConcurrentHashMap.newKeySet();
    private final CodingAgentTaskTracker taskTracker;

    CodingAgentTaskSweeper(
            CodingAgentTaskStore agentTasks, CodingAgentTaskTracker taskTracker, LoopSettings.Poll poll) {
        this.taskTracker = taskTracker;
        long interval = poll.interval().multipliedBy(POLLS_PER_SWEEP).toMillis();
        Runnable sweep = () -> agentTasks.listOpenBranchesByOwner().forEach(this::startSweep);
        var unused =
                timer.scheduleWithFixedDelay(() -> runAndLogFailure(sweep), interval, interval, TimeUnit.MILLISECONDS);
    }

    private void startSweep(String owner, List<String> branches) {
        if (busyOwners.add(owner)) {
            executor.execute(() -> {
                try {
                    branches.stream()
                            .takeWhile(branch -> !executor.isShutdown())
                            .forEach(branch -> runAndLogFailure(() -> taskTracker.advance(branch)));
                } finally {
                    busyOwners.remove(owner);
                }
            });
        }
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
        timer.shutdownNow();
        executor.shutdownNow();
        try {
            executor.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}

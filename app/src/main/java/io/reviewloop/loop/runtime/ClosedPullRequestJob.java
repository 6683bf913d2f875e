package io.reviewloop.loop.runtime;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.rules.InactiveLoopRules;
import io.reviewloop.loop.rules.PollingPlan;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobExecutionContext;

/**
 * Closes the loops that are no longer polled, once their pull request is merged or closed. They take turns, so that a run
 * costs each credential one point. Quartz stores this class's name, so renaming it needs a migration.
 */
@DisallowConcurrentExecution
public record ClosedPullRequestJob(
        GitHubClientRegistry githubs, LoopDatabase database, PassScheduler passScheduler, Clock clock) implements Job {
    @Override
    public void execute(JobExecutionContext context) {
        run();
    }

    public void run() {
        Map<String, GitHubClient> byOwner = new HashMap<>();
        database.scheduleStore().findUnpolledLoops(clock.instant().minus(ProbeJob.INACTIVE_POLLED_FOR)).stream()
                .collect(Collectors.groupingBy(loop -> byOwner.computeIfAbsent(loop.owner(), githubs::clientFor)))
                .forEach((github, loops) -> ProbeResult.sendBatches(
                        github,
                        Lists.batches(loops, PollingPlan.BATCH_SIZE).subList(0, 1),
                        batch -> probe(github, batch)));
    }

    private int probe(GitHubClient github, List<PolledLoop> batch) {
        database.scheduleStore().markProbed(batch, clock.instant());
        GitHubClient.ProbeResult probe =
                github.probe(batch.stream().map(PolledLoop::nodeId).toList());
        for (PolledLoop loop : batch) {
            PullRequest.State state = probe.notOpen().get(loop.nodeId());
            if (state != null && database.inTransaction(() -> closeUnlessMonitored(loop.loopId(), state))) {
                passScheduler.wake(loop.loopId());
            }
        }
        return probe.points();
    }

    /** Returns true if the loop still gets passes, one of which has to close it and update its status comment. */
    private boolean closeUnlessMonitored(long loopId, PullRequest.State pullRequest) {
        Loop loop = database.loops().lock(loopId).orElse(null);
        if (loop == null || loop.status().state() == LoopState.CLOSED) {
            return false;
        }
        if (loop.status().state().isRunning() || loop.isMonitored()) {
            return true;
        }
        InactiveLoopRules.closeUnmonitored(loop.status(), pullRequest)
                .ifPresent(step -> database.loops()
                        .updateStatus(loopId, LoopStatus.during(step, database.load(loop)), clock.instant()));
        return false;
    }
}

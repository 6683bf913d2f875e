package io.reviewloop.loop.runtime;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.jobs.CredentialJob;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.rules.InactiveLoopRules;
import io.reviewloop.loop.rules.PollingPlan;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.loop.store.PollingStore;
import io.reviewloop.platform.Lists;
import java.time.Clock;
import java.util.List;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;

/**
 * Closes one credential's loops that are no longer polled, once their pull request is merged or closed. They take turns,
 * so that a run costs one point.
 */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public record ClosedPullRequestJob(
        GitHubClientRegistry githubs,
        PollingStore pollingStore,
        LoopDatabase database,
        PassScheduler passScheduler,
        Clock clock)
        implements CredentialJob {

    @Override
    public void run(String credential, JobExecutionContext context) {
        run(credential, context.getJobDetail().getJobDataMap());
    }

    /** {@code jobData} holds what one run leaves for the next. */
    public void run(String credential, JobDataMap jobData) {
        var state = new PollingState(jobData);
        List<PolledLoop> loops = pollingStore.findUnpolled(
                githubs.ownersUsing(credential, pollingStore::listOwners),
                clock.instant().minus(ProbeJob.INACTIVE_POLLED_FOR),
                state.position(PolledLoop.Need.RESTING),
                PollingPlan.BATCH_SIZE);
        Lists.last(loops).ifPresent(last -> {
            state.recordTurnOf(last, PolledLoop.Need.RESTING);
            GitHubClient github = githubs.clientFor(last.owner());
            ProbeResult.sendBatches(github, List.of(loops), batch -> probe(github, batch));
        });
    }

    private int probe(GitHubClient github, List<PolledLoop> batch) {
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

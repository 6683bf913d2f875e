package io.reviewloop.loop.steps;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.SentCommitStatus;
import io.reviewloop.loop.Spend;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.loop.repository.RepositoryIdentityTracker;
import io.reviewloop.loop.store.ModelUsageStore;
import io.reviewloop.loop.store.ReviewStore;
import io.reviewloop.loop.store.WorkerFailureStore;
import io.reviewloop.platform.LoopLinks;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.confinement.BuildLauncher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Component;

/** Builds the view of a loop that entry points and notifications show. */
@Component
public record LoopViewFactory(
        Worker worker,
        BuildLauncher builds,
        WorkerFailureStore failures,
        ReviewStore reviews,
        ModelUsageStore modelUsage,
        LoopLinks links,
        RepositoryIdentityTracker repositoryIdentities) {

    public LoopView of(Loop loop) {
        return ofAll(List.of(loop)).get(0);
    }

    /** Reads the spend of all the loops in two queries, however long the list is. */
    public List<LoopView> ofAll(List<Loop> loops) {
        long[] ids = loops.stream().mapToLong(Loop::id).toArray();
        Map<Long, List<Spend.ReviewCount>> reviewsByLoop = reviews.countByLoops(ids);
        Map<Long, ModelUsage> usageByLoop = modelUsage.getTotals(ids);
        return loops.stream()
                .map(loop -> of(
                        loop,
                        Spend.ofCounts(
                                reviewsByLoop.getOrDefault(loop.id(), List.of()),
                                usageByLoop.getOrDefault(loop.id(), ModelUsage.NONE))))
                .toList();
    }

    private LoopView of(Loop loop, Spend spend) {
        LoopStatus status = loop.status();
        return new LoopView(
                loop.id(),
                loop.url(),
                loop.ref().repository(),
                loop.title(),
                loop.author(),
                loop.options().mode(),
                status.state(),
                status.phase(),
                status.cause().wireName(),
                CauseText.forOperator(loop.id(), status),
                status.round(),
                ReviewerStatus.withoutIgnored(loop.reviewers()),
                worker.name(),
                status.needsYou(),
                status.proposalId(),
                status.proof(),
                spend,
                loop.options().singleIteration(),
                loop.options().effort(),
                loop.options().follow(),
                loop.options().allowConfidential(),
                warnings(loop),
                links.loop(loop.id()),
                links.page(loop.id()),
                loop.createdAt(),
                loop.updatedAt());
    }

    private List<String> warnings(Loop loop) {
        List<String> warnings = new ArrayList<>(worker.warnings());
        if (loop.status().cause() instanceof Cause.WorkerRelated) {
            // Warnings are never posted on GitHub.
            failures.findLatestOutput(loop).ifPresent(output -> warnings.add("The worker's own output: " + output));
        }
        builds.warningFor(repositoryIdentities.profileNameOf(loop)).ifPresent(warnings::add);
        if (!loop.status().state().isRunning()
                && loop.status().watch() != MonitoringMode.NONE
                && loop.failures() > 0
                && loop.status().state() != LoopState.HANDED_OFF) {
            warnings.add(
                    "The last pass over this pull request failed, so commands in its comments may go unread. The service's log says why.");
        }
        SentCommitStatus sent = loop.commitStatus();
        if (sent != null && sent.rejection() != null && !loop.hasClosedPullRequest()) {
            warnings.add("The commit status reviewloop could not be written, so it is missing or out of date. "
                    + sent.rejection());
        }
        PullRequestTracking tracking = loop.tracking();
        if (tracking != null) {
            warnings.addAll(tracking.warnings());
        }
        if (tracking != null && tracking.runsAsDraft()) {
            warnings.add("This pull request is a draft. The loop runs all the same, and each review is paid for.");
        }
        if (tracking != null && tracking.checksUnknown()) {
            warnings.add(
                    "The token may not read checks, so nobody is told if a push of ours breaks one. Give it read access to Checks and Commit statuses; a fine-grained personal token cannot have the first.");
        }
        return warnings;
    }
}

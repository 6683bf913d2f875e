package io.reviewloop.loop.repository;

import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.LoopPolicy.Builds;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.build.VerificationPlan;
import io.reviewloop.workspace.build.VerificationPlanStore;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitMirrorManager;
import io.reviewloop.workspace.repository.RepositoryConfigResult;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/** Loads a repository's settings and commands from the base branch, which the pull request cannot change. */
@Component
public class BaseBranchLoader {
    /** The base branch's tip and settings. {@code builtHere} is false if the checks verify every fix. */
    public record BaseBranch(
            GitMirror mirror,
            BuildTarget target,
            CommitId commit,
            RepositorySettings rules,
            Builds builds,
            boolean builtHere) {}

    private record Tip(GitMirror mirror, CommitId commit, boolean confined) {}

    private static final int CACHE_SIZE = 1000;

    private final GitMirrorManager mirrors;
    private final BuildLauncher builds;
    private final Worker worker;
    private final VerificationPlanStore plans;
    private final RepositoryIdentityTracker repositoryIdentities;

    /** Cached, because every pass needs the configuration and a commit's files never change. */
    private final ConcurrentLruCache<Tip, RepositoryConfigResult> configurations = new ConcurrentLruCache<>(
            CACHE_SIZE, tip -> RepositoryConfigResult.read(tip.mirror(), tip.commit(), tip.confined()));

    BaseBranchLoader(
            GitMirrorManager mirrors,
            BuildLauncher builds,
            Worker worker,
            VerificationPlanStore plans,
            RepositoryIdentityTracker repositoryIdentities) {
        this.repositoryIdentities = repositoryIdentities;
        this.mirrors = mirrors;
        this.builds = builds;
        this.worker = worker;
        this.plans = plans;
    }

    public BaseBranch load(PullRequest pullRequest, @Nullable CommitId baseTip) {
        // Registration rejects these pull requests too, but a loop can be older than the service's settings.
        worker.rejectionReason(pullRequest).ifPresent(reason -> {
            throw new HandOffException(new Cause.WorkerUnsuitable(reason));
        });
        repositoryIdentities.recordRepositoryOf(pullRequest);
        GitMirror mirror = mirrors.of(pullRequest.ref());
        // Triage will need the head. Fetching it now saves a second download when the review arrives.
        List<String> head =
                pullRequest.fork() ? List.of() : List.of(pullRequest.head().branch());
        CommitId tip = mirror.remote().fetchUnlessKnown(pullRequest.baseBranch(), baseTip, head);
        BuildTarget target = repositoryIdentities.targetOf(pullRequest);
        BuildLauncher.Placement placement = builds.placementOf(target);
        RepositoryConfigResult configuration;
        try {
            configuration = configurations.get(new Tip(mirror, tip, placement.isConfined()));
        } catch (Problem broken) {
            throw new HandOffException(
                    new Cause.InvalidRepositorySettings(String.valueOf(broken.getMessage()), pullRequest.baseBranch()));
        }
        plans.save(
                pullRequest.id(), builds.plan(target, tip, configuration.rules().commands()));
        boolean builtHere = !placement.defersToChecks();
        List<String> warnings = new ArrayList<>(configuration.warnings(builtHere));
        repositoryIdentities.warningFor(target).ifPresent(warnings::add);
        boolean ciMode = placement.confinement() == VerificationPlan.Confinement.CI;
        var policy = new Builds(ciMode, warnings, placement.rejectionReason().orElse(null));
        return new BaseBranch(mirror, target, tip, configuration.rules(), policy, builtHere);
    }
}

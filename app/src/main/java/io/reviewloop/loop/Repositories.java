package io.reviewloop.loop;

import io.reviewloop.ledger.Plans;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.VerificationPlan;
import io.reviewloop.repository.RepositoryConfiguration;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.BuildTarget;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Mirrors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/** Reads what a repository says about itself. All of it comes from the base branch, which the pull request cannot change. */
@Component
class Repositories {
    /**
     * The base branch's tip, the rules that its files give, and how fixes are verified by them.
     *
     * @param builtHere false if the pull request's checks judge every fix
     */
    record Base(
            Mirror mirror,
            BuildTarget target,
            CommitId commit,
            RepositoryRules rules,
            Policy.Builds builds,
            boolean builtHere) {}

    private record Tip(Mirror mirror, CommitId commit, boolean confined) {}

    private static final int REMEMBERED = 1000;

    private final Mirrors mirrors;
    private final Builds builds;
    private final Worker worker;
    private final Plans plans;
    private final KnownRepositories known;

    /** Every pass asks, and a commit's files never change. */
    private final ConcurrentLruCache<Tip, RepositoryConfiguration> configurations = new ConcurrentLruCache<>(
            REMEMBERED, tip -> RepositoryConfiguration.read(tip.mirror(), tip.commit(), tip.confined()));

    Repositories(Mirrors mirrors, Builds builds, Worker worker, Plans plans, KnownRepositories known) {
        this.known = known;
        this.mirrors = mirrors;
        this.builds = builds;
        this.worker = worker;
        this.plans = plans;
    }

    Base baseOf(PullRequest pullRequest, @Nullable CommitId baseTip) {
        // Registration refuses these too, but a loop can be older than the service's settings.
        worker.refusal(pullRequest).ifPresent(reason -> {
            throw Problem.invalid(reason + " Then resume.");
        });
        known.see(pullRequest);
        Mirror mirror = mirrors.of(pullRequest.ref());
        CommitId tip = mirror.remote().fetchUnlessKnown(pullRequest.baseBranch(), baseTip);
        BuildTarget target = known.targetOf(pullRequest);
        Builds.Placement placement = builds.placementOf(target);
        RepositoryConfiguration configuration;
        try {
            configuration = configurations.get(new Tip(mirror, tip, placement.isConfined()));
        } catch (Problem broken) {
            throw Problem.invalid(
                    "%s Correct the file on %s, then resume.".formatted(broken.getMessage(), pullRequest.baseBranch()));
        }
        plans.record(
                pullRequest.id(), builds.plan(target, tip, configuration.rules().commands()));
        boolean builtHere = !placement.leavesToChecks();
        var policy = new Policy.Builds(
                placement.confinement() == VerificationPlan.Confinement.CI,
                Stream.concat(configuration.warnings(builtHere).stream(), known.warningFor(target).stream())
                        .toList(),
                placement.refusal().orElse(null));
        return new Base(mirror, target, tip, configuration.rules(), policy, builtHere);
    }
}

package io.reviewloop.loop;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.discovery.Discovery;
import io.reviewloop.ledger.Plans;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Mirrors;
import io.reviewloop.workspace.Verifier;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.util.ConcurrentLruCache;

/** Reads what a repository says about itself. All of it comes from the base branch, which the pull request cannot change. */
@Component
class Repositories {
    /** The base branch's tip, the rules that its files give, and how fixes are verified by them. */
    record Base(Mirror mirror, String commit, RepositoryRules rules, Policy.Builds builds) {}

    private record Tip(Mirror mirror, String commit) {}

    private static final int REMEMBERED = 1000;

    private final Mirrors mirrors;
    private final Verifier verifier;
    private final Plans plans;
    /** Every pass asks, and a commit's files never change. */
    private final ConcurrentLruCache<Tip, RepositoryRules> rules =
            new ConcurrentLruCache<>(REMEMBERED, Repositories::read);

    Repositories(Mirrors mirrors, Verifier verifier, Plans plans) {
        this.mirrors = mirrors;
        this.verifier = verifier;
        this.plans = plans;
    }

    Base baseOf(PullRequest pullRequest, @Nullable String baseTip) {
        Mirror mirror = mirrors.of(pullRequest.ref());
        String tip = mirror.remote().fetchUnlessKnown(pullRequest.baseBranch(), baseTip);
        try {
            var base = new Base(
                    mirror,
                    tip,
                    rules.get(new Tip(mirror, tip)),
                    new Policy.Builds(
                            verifier.leavesToChecks(pullRequest),
                            verifier.refusal(pullRequest).orElse(null)));
            plans.record(
                    pullRequest.id(),
                    verifier.plan(pullRequest, tip, base.rules().commands()));
            return base;
        } catch (Problem broken) {
            throw Problem.invalid(
                    "%s Mend the file on %s, then resume.".formatted(broken.getMessage(), pullRequest.baseBranch()));
        }
    }

    private static RepositoryRules read(Tip tip) {
        RepositoryRules stated = stated(tip.mirror(), tip.commit());
        return stated.with(stated.commands()
                .orElse(() -> Discovery.of(tip.mirror().filesIn(tip.commit(), Discovery::reads), true)));
    }

    private static RepositoryRules stated(Mirror mirror, String commit) {
        List<String> present = new ArrayList<>();
        for (String path : RepositoryFile.PATHS) {
            mirror.sizeOf(commit, path).ifPresent(size -> {
                RepositoryFile.checkSize(path, size);
                present.add(path);
            });
        }
        if (present.size() > 1) {
            throw Problem.invalid("Both %s exist. Keep one.".formatted(String.join(" and ", present)));
        }
        return present.isEmpty()
                ? RepositoryRules.DEFAULTS
                : RepositoryFile.parse(
                        present.get(0), mirror.read(commit, present.get(0)).orElseThrow());
    }
}

package io.reviewloop.loop.rules;

import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import java.util.List;
import java.util.Optional;

/** Finds what prevents findings from being fixed until a person acts. */
final class FixBlockerRules {
    private static final int MAX_REAPPLIES = 3;

    private FixBlockerRules() {}

    /** This runs after the replies, so that declines and escalations are posted even if nothing can be pushed. */
    static Optional<Step> handOff(RuleInput input) {
        return findBlocker(input).map(Step.HandOff::new);
    }

    static Optional<Cause.HandOff> findBlocker(RuleInput input) {
        boolean fixesLeft = !FixRules.toFix(input).isEmpty()
                || !RevertRules.changesToRevert(input).isEmpty()
                || input.preparedChange().isPresent();
        return findPushBlocker(input).filter(blocker -> fixesLeft).or(() -> findMissingModel(input));
    }

    static Optional<Cause.HandOff> findPushBlocker(RuleInput input) {
        PullRequest pullRequest = input.pullRequest();
        LoopPolicy.Builds builds = input.policy().builds();
        if (builds.cannotBuildReason() != null) {
            return Optional.of(new Cause.CannotBuild(builds.cannotBuildReason()));
        }
        if (builds.ciMode() && input.snapshot().checks().state() == Checks.State.UNKNOWN) {
            return Optional.of(new Cause.ChecksUnreadable());
        }
        if (FixRules.mustOfferInsteadOfPush(input)
                && !RevertRules.changesToRevert(input).isEmpty()) {
            return Optional.of(new Cause.ForkNotEditable());
        }
        if (pullRequest.head().defaultBranch() && !pullRequest.fork()) {
            return Optional.of(new Cause.HeadIsDefaultBranch(pullRequest.headBranch()));
        }
        int round = input.round();
        long discarded = input.stored().changes(Change.State.DISCARDED).stream()
                .filter(change -> change.run() == input.run() && change.round() == round)
                .count();
        // A waiting proposal is rebuilt after every decision and push, so its discarded changes show no race.
        if (discarded > MAX_REAPPLIES && !usesProposals(input)) {
            return Optional.of(new Cause.BranchKeepsChanging(discarded));
        }
        return Optional.ofNullable(input.loop().pushBlocker());
    }

    /** {@link ApprovalRules#isNeeded} would recurse, because it looks for push blockers itself. */
    private static boolean usesProposals(RuleInput input) {
        return input.mode() != Mode.AUTO
                || ApprovalRules.mergeRisk(input).isPresent()
                || input.preparedChange()
                        .flatMap(change -> UnverifiedChangeRules.reasonToHold(input, change))
                        .isPresent();
    }

    /** A finding with no thread cannot be resolved, so a person takes it over by resuming. It still needs them. */
    private static boolean wasLeftToPerson(Finding finding) {
        return finding.remark().source() == Finding.Source.BODY
                && finding.priorState().handedOff();
    }

    private static Optional<Cause.HandOff> findMissingModel(RuleInput input) {
        List<Long> findings = input
                .findings(finding -> finding.isOpen()
                        && finding.isDecidedByRule(BuiltInRule.NO_MODEL)
                        && !finding.isOpenDoubt()
                        && !wasLeftToPerson(finding))
                .stream()
                .map(Finding::id)
                .toList();
        return findings.isEmpty() ? Optional.empty() : Optional.of(new Cause.NoModel(findings));
    }
}

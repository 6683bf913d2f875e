package io.reviewloop.loop.rules;

import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import java.util.List;
import java.util.Optional;

/** Finds what prevents findings from being fixed until a person acts. Each reason names the remedy. */
final class FixBlockerRules {
    private static final int MAX_REAPPLIES = 3;

    private FixBlockerRules() {}

    /**
     * This rule runs after the replies, so that declines and escalations are posted even when nothing can be pushed.
     */
    static Optional<Step> handOff(RuleInput input) {
        boolean fixesLeft = !FixRules.toFix(input).isEmpty()
                || !RevertRules.changesToRevert(input).isEmpty()
                || input.preparedChange().isPresent();
        Optional<String> obstacle = fixesLeft ? findPushBlocker(input) : Optional.empty();
        return obstacle.<Step>map(Step.HandOff::new).or(() -> missingModelReason(input));
    }

    static Optional<String> findPushBlocker(RuleInput input) {
        PullRequest pullRequest = input.snapshot().pullRequest();
        if (input.policy().builds().cannotBuildReason() != null) {
            return Optional.of(input.policy().builds().cannotBuildReason());
        }
        if (input.policy().builds().ciMode() && input.snapshot().checks().state() == Checks.State.UNKNOWN) {
            return Optional.of(
                    "reviewloop.verify.mode is ci, and the token may not read checks, so nothing could verify a fix. Give it read access to Checks and Commit statuses, then resume.");
        }
        if (FixRules.mustOfferInsteadOfPush(input)
                && !RevertRules.changesToRevert(input).isEmpty()) {
            return Optional.of(
                    "Maintainers may no longer edit the fork's branch, so nothing can be reverted. Ask the author to revert our commits, or to allow edits.");
        }
        if (pullRequest.head().defaultBranch() && !pullRequest.fork()) {
            return Optional.of(
                    "The head of this pull request is the default branch, %s, and ReviewLoop never pushes there. Make the fixes yourself, or open the pull request from another branch."
                            .formatted(pullRequest.headBranch()));
        }
        int round = input.snapshot().round();
        long discarded = input.stored().changes(Change.State.DISCARDED).stream()
                .filter(change -> change.run() == input.run() && change.round() == round)
                .count();
        // A waiting proposal is rebuilt after every decision and every push, so its discarded changes do not indicate a
        // race.
        if (discarded > MAX_REAPPLIES && !usesProposals(input)) {
            return Optional.of(
                    "The pull request changed under this round's fixes %d times, so they were not pushed. Resume when the branch is quiet."
                            .formatted(discarded));
        }
        return Optional.ofNullable(input.stored().loop().pushBlocker());
    }

    /**
     * {@link ApprovalRules#isNeeded} cannot be used here, because it looks for push blockers itself and would recurse.
     */
    private static boolean usesProposals(RuleInput input) {
        return input.mode() != Mode.AUTO
                || ApprovalRules.mergeRisk(input).isPresent()
                || input.preparedChange()
                        .flatMap(change -> UnverifiedChangeRules.reasonToHold(input, change))
                        .isPresent();
    }

    /**
     * A finding with no thread cannot be resolved, so a person takes it over by resuming the loop. It stays in "needs
     * you".
     */
    private static boolean wasLeftToPerson(Finding finding) {
        return finding.remark().source() == Finding.Source.BODY
                && finding.priorState().handedOff();
    }

    private static Optional<Step> missingModelReason(RuleInput input) {
        List<Long> findings = input
                .stored()
                .findings(finding -> finding.threadState().open()
                        && finding.isDecidedByRule(BuiltInRule.NO_MODEL)
                        && !finding.isOpenDoubt()
                        && !wasLeftToPerson(finding))
                .stream()
                .map(Finding::id)
                .toList();
        return findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.HandOff(
                        "The rules worker has no model, and cannot judge %s. Install Copilot CLI or set reviewloop.worker.command, or deal with what it left and resolve those threads; then resume."
                                .formatted(TextFormat.count(findings.size(), "finding")),
                        false,
                        findings));
    }
}

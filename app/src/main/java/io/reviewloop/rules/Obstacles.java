package io.reviewloop.rules;

import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;

/** What keeps findings from being fixed until a person acts. Each reason names the remedy. */
final class Obstacles {
    private static final int MOST_REAPPLIES = 3;

    private Obstacles() {}

    /** Comes after the replies, so that declines and escalations are posted even when nothing can be pushed. */
    static Optional<Step> handOff(Situation at) {
        boolean fixesLeft = !Work.toFix(at).isEmpty()
                || !Reverts.wanted(at).isEmpty()
                || at.prepared().isPresent();
        Optional<String> obstacle = fixesLeft ? toPushing(at) : Optional.empty();
        return obstacle.<Step>map(Step.HandOff::new).or(() -> wantOfModel(at));
    }

    static Optional<String> toPushing(Situation at) {
        PullRequest pullRequest = at.snapshot().pullRequest();
        if (at.policy().builds().refusal() != null) {
            return Optional.of(at.policy().builds().refusal());
        }
        if (at.policy().builds().ciMode() && at.snapshot().checks().state() == Checks.State.UNKNOWN) {
            return Optional.of(
                    "reviewloop.verify.mode is ci, and the token may not read checks, so nothing could verify a fix. Give it read access to Checks and Commit statuses, then resume.");
        }
        if (Work.isOnlyOffered(at) && !Reverts.wanted(at).isEmpty()) {
            return Optional.of(
                    "Maintainers may no longer edit the fork's branch, so nothing can be reverted. Ask the author to revert our commits, or to allow edits.");
        }
        if (pullRequest.head().defaultBranch() && !pullRequest.fork()) {
            return Optional.of(
                    "The head of this pull request is the default branch, %s, and ReviewLoop never pushes there. Make the fixes yourself, or open the pull request from another branch."
                            .formatted(pullRequest.headBranch()));
        }
        int round = at.snapshot().round();
        long discarded = at.ledger().changes(Change.State.DISCARDED).stream()
                .filter(change -> change.run() == at.run() && change.round() == round)
                .count();
        // A proposal is made again for every decision and every push while it waits, and that is no race.
        if (discarded > MOST_REAPPLIES && !goesByProposal(at)) {
            return Optional.of(
                    "The pull request changed under this round's fixes %d times, so they were not pushed. Resume when the branch is quiet."
                            .formatted(discarded));
        }
        return Optional.ofNullable(at.ledger().loop().obstacle());
    }

    /** {@link Approval#isNeeded} cannot answer this, because it asks whether anything stands in the way of pushing. */
    private static boolean goesByProposal(Situation at) {
        return at.mode() != Mode.AUTO
                || Approval.danger(at).isPresent()
                || at.prepared()
                        .flatMap(change -> UnverifiedChanges.reasonToHold(at, change))
                        .isPresent();
    }

    /** A finding with no thread cannot be resolved, so resuming is how a person takes it on. It stays in "needs you". */
    private static boolean wasLeftToPerson(Finding finding) {
        return finding.remark().source() == Finding.Source.BODY
                && finding.past().handedOff();
    }

    private static Optional<Step> wantOfModel(Situation at) {
        List<Long> findings = at
                .ledger()
                .findings(finding -> finding.standing().open()
                        && finding.isBy(Rail.NO_MODEL)
                        && !finding.isOpenDoubt()
                        && !wasLeftToPerson(finding))
                .stream()
                .map(Finding::id)
                .toList();
        return findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.HandOff(
                        "The rules worker has no model, and cannot judge %s. Install Copilot CLI or set reviewloop.worker.command, or deal with what it left and resolve those threads; then resume."
                                .formatted(Prose.count(findings.size(), "finding")),
                        false,
                        findings));
    }
}

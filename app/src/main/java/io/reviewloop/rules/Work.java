package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;

/** Triage, fixing and pushing. */
final class Work {
    private static final int MOST_REAPPLIES = 3;

    private Work() {}

    /** While a loop ships, only what a person has decided is still worked on. */
    private static boolean isTakenUp(Situation at, Finding finding) {
        return finding.past().ruled() || !Reverts.isShipping(at);
    }

    static List<Finding> untriaged(Situation at) {
        return at.ledger()
                .findings(finding ->
                        finding.standing().open() && finding.verdict().isEmpty());
    }

    static List<Finding> unfixed(Situation at) {
        return at.ledger().findings(finding -> isOursToFix(finding) && finding.fix() == null);
    }

    private static List<Finding> toFix(Situation at) {
        return unfixed(at).stream().filter(finding -> isTakenUp(at, finding)).toList();
    }

    static boolean isOursToFix(Finding finding) {
        return finding.standing().open() && finding.is(Action.FIX);
    }

    static Optional<Step> triage(Situation at) {
        List<Finding> findings =
                untriaged(at).stream().filter(finding -> isTakenUp(at, finding)).toList();
        return findings.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        new Step.Triage(findings, "Triaging %s.".formatted(Prose.count(findings.size(), "finding"))));
    }

    static Optional<Step> fix(Situation at) {
        List<Finding> findings = toFix(at);
        boolean mends = findings.stream().anyMatch(finding -> finding.remark().source() == Finding.Source.CHECK);
        // Another push would hide what the last one did to the checks.
        if (!Reverts.wanted(at).isEmpty() || (!mends && AfterPush.checks(at).isPresent())) {
            return Optional.empty();
        }
        // A push now would waste the review that is under way, and its findings can share the commit.
        if (findings.isEmpty()
                || obstacle(at).isPresent()
                || Requests.awaitReview(at).isPresent()) {
            return Optional.empty();
        }
        // A round has one commit, so a change that still awaits approval makes way for one with the new fixes too.
        if (at.prepared().isPresent()) {
            return Optional.of(
                    new Step.Withdraw(at.prepared().get(), "There is more to fix. Making the round's fixes again."));
        }
        return Optional.of(new Step.Fix(findings, "Fixing %s.".formatted(Prose.count(findings.size(), "finding"))));
    }

    static Optional<Step> push(Situation at) {
        Change change = pushable(at).orElse(null);
        if (change == null) {
            return Optional.empty();
        }
        if (!at.ledger().findings(finding -> finding.isIn(change)).stream().allMatch(Work::isOursToFix)) {
            return Optional.of(new Step.Withdraw(
                    change, "A person took a thread over while it was being fixed. Making the other fixes again."));
        }
        if (!change.baseOid().equals(at.snapshot().head())) {
            return Optional.of(new Step.Reapply(
                    change, "The head has moved. Moving the fixes of round %d onto it.".formatted(change.round())));
        }
        if (isOnlyOffered(at)) {
            return Optional.of(new Step.Offer(
                    change, "The fork's branch is not ours to push to. Offering the fixes as suggestions."));
        }
        String what = change.isRevert() ? "the revert" : "the fixes of round " + change.round();
        return Approval.allows(at, change)
                ? Optional.of(new Step.Push(change, AfterPush.baseline(at, change), "Pushing %s.".formatted(what)))
                : Optional.empty();
    }

    private static boolean isOnlyOffered(Situation at) {
        PullRequest.Head head = at.pullRequest().head();
        return head.fork() && (!head.editable() || head.defaultBranch());
    }

    static Optional<Change> pushable(Situation at) {
        return at.prepared().filter(change -> obstacle(at).isEmpty());
    }

    /** The API can lag behind git, and a review of the head that it still shows would be no proof. */
    static Optional<Step> pushNotShownYet(Situation at) {
        return Situation.last(at.ledger().changes(Change.State.PUSHED))
                .filter(push -> push.baseOid().equals(at.snapshot().head()))
                // Once GitHub has shown another head, it is a force-push that brought this one back.
                .filter(push -> !at.sighting().headSince().isAfter(requireNonNull(push.pushedAt())))
                .filter(push ->
                        at.now().isBefore(requireNonNull(push.pushedAt()).plus(Situation.READ_LAG)))
                .map(push -> new Step.Wait(
                        Step.Cause.READ_BACK,
                        at.now().plus(at.backoff(1)),
                        "Waiting for GitHub to show commit %s."
                                .formatted(Prose.shortOid(requireNonNull(push.commit())))));
    }

    /** Comes after the replies, so that declines and escalations are posted even when nothing can be pushed. */
    static Optional<Step> cannotGoOn(Situation at) {
        boolean fixesLeft = !toFix(at).isEmpty()
                || !Reverts.wanted(at).isEmpty()
                || at.prepared().isPresent();
        Optional<String> obstacle = fixesLeft ? obstacle(at) : Optional.empty();
        return obstacle.or(() -> wantOfModel(at)).map(Step.HandOff::new);
    }

    static Optional<String> obstacle(Situation at) {
        PullRequest pullRequest = at.snapshot().pullRequest();
        if (at.policy().builds().refusal() != null) {
            return Optional.of(at.policy().builds().refusal());
        }
        if (at.policy().builds().leftToChecks() && at.snapshot().checks().state() == Checks.State.UNKNOWN) {
            return Optional.of(
                    "reviewloop.verify.mode is ci, and the token may not read checks, so nothing could verify a fix. Give it read access to Checks and Commit statuses, then resume.");
        }
        if (isOnlyOffered(at) && !Reverts.wanted(at).isEmpty()) {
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
        if (discarded > MOST_REAPPLIES && !Approval.isNeeded(at)) {
            return Optional.of(
                    "The pull request changed under this round's fixes %d times, so they were not pushed. Resume when the branch is quiet."
                            .formatted(discarded));
        }
        return Optional.ofNullable(at.ledger().loop().obstacle());
    }

    /** A finding with no thread cannot be resolved, so resuming is how a person takes it on. It stays in "needs you". */
    private static boolean wasLeftToPerson(Situation at, Finding finding) {
        return finding.remark().source() == Finding.Source.BODY
                && at.ledger().reviews().stream()
                        .anyMatch(review -> review.id().equals(finding.remark().reviewId()) && review.run() < at.run());
    }

    private static Optional<String> wantOfModel(Situation at) {
        int findings = at.ledger()
                .findings(finding ->
                        finding.standing().open() && finding.isBy(Rail.NO_MODEL) && !wasLeftToPerson(at, finding))
                .size();
        return findings == 0
                ? Optional.empty()
                : Optional.of(
                        "The rules worker has no model, and cannot judge %s. Install Copilot CLI or set reviewloop.worker.command, or deal with what it left and resolve those threads; then resume."
                                .formatted(Prose.count(findings, "finding")));
    }
}

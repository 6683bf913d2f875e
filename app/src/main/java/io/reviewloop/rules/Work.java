package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;

/** Triage, fixing and pushing. */
final class Work {

    private Work() {}

    /** While a loop ships, only what a person has decided is still worked on. */
    private static boolean isTakenUp(Situation at, Finding finding) {
        return finding.past().ruled() || !Reverts.isShipping(at);
    }

    static List<Finding> untriaged(Situation at) {
        return at.ledger().findings(Work::isUntriaged);
    }

    static boolean isUntriaged(Finding finding) {
        return finding.standing().open() && finding.verdict().isEmpty();
    }

    static List<Finding> unfixed(Situation at) {
        return at.ledger().findings(finding -> isOursToFix(finding) && finding.fix() == null);
    }

    static List<Finding> toFix(Situation at) {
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
                || Obstacles.toPushing(at).isPresent()
                || Requests.awaitReview(at).isPresent()) {
            return Optional.empty();
        }
        // The fixes that did not fit wait until the full commit has been pushed.
        if (at.prepared().filter(Change::full).isPresent()) {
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

    static boolean isOnlyOffered(Situation at) {
        PullRequest.Head head = at.pullRequest().head();
        return head.fork() && (!head.editable() || head.defaultBranch());
    }

    static Optional<Change> pushable(Situation at) {
        return at.prepared().filter(change -> Obstacles.toPushing(at).isEmpty());
    }

    /** The API can lag behind git, and a review of the head that it still shows would be no proof. */
    static Optional<Step> pushNotShownYet(Situation at) {
        return at.ledger()
                .lastPush()
                .filter(push -> push.baseOid().equals(at.snapshot().head()))
                // Once GitHub has shown another head, it is a force-push that brought this one back.
                .filter(push -> !at.sighting().headSince().isAfter(requireNonNull(push.pushedAt())))
                .filter(push -> at.now()
                        .isBefore(
                                requireNonNull(push.pushedAt()).plus(at.limits().readLag())))
                .map(push -> new Step.Wait(
                        Step.Cause.READ_BACK,
                        at.nextReadBack(requireNonNull(push.pushedAt())),
                        "Waiting for GitHub to show commit %s."
                                .formatted(requireNonNull(push.commit()).abbreviated())));
    }
}

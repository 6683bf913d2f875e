package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.Finding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Rules for triaging findings, fixing them and pushing the fixes. */
final class FixRules {

    private FixRules() {}

    /** While a loop is shipping, it works only on findings that have a manual decision. */
    private static boolean mayWorkOn(RuleInput input, Finding finding) {
        return finding.isManuallyDecided() || !RevertRules.isShipping(input);
    }

    static List<Finding> untriaged(RuleInput input) {
        return input.findings(FixRules::isUntriaged);
    }

    static boolean isUntriaged(Finding finding) {
        return finding.isOpen() && finding.effectiveDecision().isEmpty();
    }

    static List<Finding> unfixed(RuleInput input) {
        return input.findings(finding -> isOpenAndToFix(finding) && finding.fix() == null);
    }

    static List<Finding> toFix(RuleInput input) {
        return unfixed(input).stream()
                .filter(finding -> mayWorkOn(input, finding))
                .toList();
    }

    static boolean isOpenAndToFix(Finding finding) {
        return finding.isOpen() && finding.is(Action.FIX);
    }

    static Optional<Step> triage(RuleInput input) {
        List<Finding> findings = untriaged(input).stream()
                .filter(finding -> mayWorkOn(input, finding)
                        && finding.declineAwaitingSecondOpinion().isEmpty())
                .toList();
        return findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.Triage(
                        findings, "Triaging %s.".formatted(TextFormat.count(findings.size(), "finding"))));
    }

    /** This follows the triage of all findings, so that their declines share a task. */
    static Optional<Step> secondOpinion(RuleInput input) {
        List<Finding> findings = untriaged(input).stream()
                .filter(finding -> mayWorkOn(input, finding)
                        && finding.declineAwaitingSecondOpinion().isPresent())
                .toList();
        return findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.GetSecondOpinion(
                        findings,
                        "Getting a second opinion on %s.".formatted(TextFormat.count(findings.size(), "finding"))));
    }

    static Optional<Step> fix(RuleInput input) {
        List<Finding> findings = toFix(input);
        boolean repairsCheck =
                findings.stream().anyMatch(finding -> finding.isFailedCheck() && !finding.isAuthorsCheck());
        // Another push would hide the effect of the last push on the checks.
        if (!RevertRules.changesToRevert(input).isEmpty()
                || (!repairsCheck && PostPushCheckRules.checks(input).isPresent())) {
            return Optional.empty();
        }
        // A push now would waste the review that is under way, and that review's findings can share the commit.
        if (findings.isEmpty()
                || FixBlockerRules.findPushBlocker(input).isPresent()
                || ReviewerRules.isReviewUnderWay(input)) {
            return Optional.empty();
        }
        // The fixes that did not fit wait until the full commit has been pushed.
        if (input.preparedChange().filter(Change::full).isPresent()) {
            return Optional.empty();
        }
        // A round has one commit, so a change that awaits approval is made again with the new fixes.
        if (input.preparedChange().isPresent()) {
            return Optional.of(new Step.DiscardChange(
                    input.preparedChange().get(), "There is more to fix. Making the round's fixes again."));
        }
        return Optional.of(
                new Step.Fix(findings, "Fixing %s.".formatted(TextFormat.count(findings.size(), "finding"))));
    }

    static Optional<Step> push(RuleInput input) {
        Change change = pushable(input).orElse(null);
        if (change == null) {
            return Optional.empty();
        }
        if (input.hasFinding(finding -> change.includes(finding) && finding.isFailedCheck() && !finding.isOpen())) {
            return Optional.of(new Step.DiscardChange(
                    change, "The head or its checks changed while a check was being fixed. Dropping that fix."));
        }
        if (input.hasFinding(finding -> change.includes(finding) && !isOpenAndToFix(finding))) {
            return Optional.of(new Step.DiscardChange(
                    change, "A person took a thread over while it was being fixed. Making the other fixes again."));
        }
        if (!change.baseOid().equals(input.head())) {
            return Optional.of(new Step.ReapplyChange(
                    change, "The head has moved. Moving the fixes of round %d onto it.".formatted(change.round())));
        }
        if (mustOfferInsteadOfPush(input)) {
            return Optional.of(new Step.OfferChange(
                    change, "The fork's branch is not ours to push to. Offering the fixes as suggestions."));
        }
        String what = change.isRevert() ? "the revert" : "the fixes of round " + change.round();
        return ApprovalRules.allows(input, change)
                ? Optional.of(new Step.Push(
                        change, PostPushCheckRules.baseline(input, change), "Pushing %s.".formatted(what)))
                : Optional.empty();
    }

    static boolean mustOfferInsteadOfPush(RuleInput input) {
        PullRequest.Head head = input.pullRequest().head();
        return head.fork() && (!head.editable() || head.defaultBranch());
    }

    static Optional<Change> pushable(RuleInput input) {
        return input.preparedChange()
                .filter(change -> FixBlockerRules.findPushBlocker(input).isEmpty());
    }

    /** The API can lag behind git, and a review of the old head that it still shows would not be a proof. */
    static Optional<Step> awaitPushVisible(RuleInput input) {
        Change push = input.stored().lastPush().orElse(null);
        if (push == null || !push.baseOid().equals(input.head())) {
            return Optional.empty();
        }
        Instant pushedAt = requireNonNull(push.pushedAt());
        // If GitHub has shown another head since our push, this is not lag: a force-push restored the old head.
        if (input.tracking().headSince().isAfter(pushedAt)) {
            return Optional.empty();
        }
        return input.waitUntil(input.nextReadBack(pushedAt), new Cause.PushNotShown(requireNonNull(push.commit())));
    }
}

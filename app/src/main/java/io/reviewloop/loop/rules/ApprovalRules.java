package io.reviewloop.loop.rules;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.Step;
import io.reviewloop.review.Action;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.testsource.WeakenedTests;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Holds writes back until a person has approved them: in APPROVE mode, if they could cause a merge, if nothing can
 * verify the change, or if it weakens tests. A dry run holds them back permanently.
 */
final class ApprovalRules {
    private ApprovalRules() {}

    static boolean isNeeded(RuleInput input) {
        return input.mode() != Mode.AUTO
                || mergeRisk(input).isPresent()
                || UnverifiedChangeRules.reasonToHold(input).isPresent()
                || weakenedTests(input).isPresent();
    }

    /** A revert removes the tests that came with its fixes, as it was asked to. */
    private static Optional<WeakenedTests> weakenedTests(RuleInput input) {
        return FixRules.pushable(input)
                .filter(change -> !change.isRevert())
                .map(change -> change.verification().weakenedTests());
    }

    static Optional<Cause.MergeRisk> mergeRisk(RuleInput input) {
        if (input.settings().mergeGuard() == RepositorySettings.MergeGuard.OFF) {
            return Optional.empty();
        }
        PullRequest.Merging merging = input.pullRequest().merging();
        if (merging.queued()) {
            return Optional.of(new Cause.MergeRisk(Cause.MergeRisk.Kind.QUEUED, List.of()));
        }
        if (merging.automatic()) {
            return Optional.of(new Cause.MergeRisk(Cause.MergeRisk.Kind.AUTO_MERGE, List.of()));
        }
        List<String> approvers = input.snapshot().reviewerVerdicts().stream()
                .filter(Snapshot.ReviewerVerdict::approves)
                .map(verdict -> (verdict.byBot() ? "the bot " : "") + verdict.author())
                .toList();
        return approvers.isEmpty()
                ? Optional.empty()
                : Optional.of(new Cause.MergeRisk(Cause.MergeRisk.Kind.APPROVED, approvers));
    }

    /** Approving a reply also approves resolving its thread, unless that could merge unseen commits. */
    static boolean allowsResolve(RuleInput input, Finding finding) {
        return mergeRisk(input).isEmpty()
                || allows(input, proposal -> proposal.includes(finding) && allowsMerge(input, proposal));
    }

    private static boolean allowsMerge(RuleInput input, Proposal proposal) {
        return includedMergeWarning(input, proposal)
                && (proposal.headOid().equals(input.head())
                        || input.ownPushAtHead().filter(proposal::includes).isPresent());
    }

    /**
     * Holds a review request while auto-merge is on, because a review can complete the merge: the reviewer's approval may
     * count, and it may resolve its own threads. A snapshot does not say whether the repository counts that approval,
     * so every request is held. Approving a round also approves the request that follows it.
     */
    static Optional<Step> holdRequest(RuleInput input) {
        Optional<Cause.MergeRisk> risk = mergeRisk(input);
        if (!input.pullRequest().merging().automatic()
                || risk.isEmpty()
                || allows(input, proposal -> allowsMerge(input, proposal))) {
            return Optional.empty();
        }
        Proposal proposal = Proposal.of(input.loop(), input.head(), null, List.of(), risk);
        return Optional.of(
                new Step.AwaitApproval(proposal, List.of(), new Cause.RequestNeedsApproval(input.head(), risk.get())));
    }

    /** A person who approved a round before auto-merge was switched on did not approve a merge. */
    private static boolean includedMergeWarning(RuleInput input, Proposal proposal) {
        return mergeRisk(input)
                .map(Cause.MergeRisk::key)
                .map(proposal.items()::contains)
                .orElse(true);
    }

    static boolean allows(RuleInput input, Change change) {
        return allows(
                input,
                proposal -> includedMergeWarning(input, proposal)
                        && proposal.includes(change)
                        && proposal.headOid().equals(input.head()));
    }

    /** An approval expires when the head moves, unless the approved push has landed and still needs its replies. */
    static boolean allows(RuleInput input, Finding finding) {
        // An escalation leaves its thread open, and so cannot cause a merge.
        return (input.mode() == Mode.AUTO && finding.is(Action.ESCALATE))
                || allows(
                        input,
                        proposal -> proposal.includes(finding)
                                && (proposal.headOid().equals(input.head())
                                        || input.stored().changes(Change.State.PUSHED).stream()
                                                .anyMatch(proposal::includes)));
    }

    private static boolean allows(RuleInput input, Predicate<Proposal> covers) {
        return input.mode() != Mode.DRY_RUN
                && (!isNeeded(input) || input.stored().approved().stream().anyMatch(covers));
    }

    /** Asks for approval once the round is triaged and fixed, and before any of it is written. */
    static Optional<Step> hold(RuleInput input) {
        Change change = FixRules.pushable(input)
                .filter(prepared -> !allows(input, prepared))
                .orElse(null);
        List<Finding> findings = input.findings(finding -> (change != null && change.includes(finding))
                || ((ReplyRules.needsAnswer(input, finding) || ReplyRules.needsRewording(finding))
                        && !allows(input, finding))
                || (ReplyRules.needsResolve(input, finding) && !allowsResolve(input, finding)));
        Proposal proposal = Proposal.of(input.loop(), input.head(), change, findings, mergeRisk(input));
        int replies = (int)
                findings.stream().filter(finding -> finding.answer() == null).count();
        var content = new Cause.RoundContent(
                change == null ? null : change.files().size(),
                change != null && change.isRevert(),
                replies,
                findings.size() - replies);
        if (input.mode() == Mode.DRY_RUN) {
            return Optional.of(new Step.EndDryRun(
                    proposal,
                    findings,
                    new Cause.DryRunOver(
                            findings.isEmpty() ? null : content,
                            FixBlockerRules.findBlocker(input).orElse(null))));
        }
        Cause.Unverified unverified = UnverifiedChangeRules.reasonToHold(input).orElse(null);
        Cause.MergeRisk risk = mergeRisk(input).orElse(null);
        Cause cause = weakenedTests(input)
                .<Cause>map(
                        tests -> new Cause.WeakenedTestsNeedApproval(input.round(), content, tests, unverified, risk))
                .orElseGet(() -> new Cause.RoundNeedsApproval(input.round(), content, unverified, risk));
        return change == null && findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.AwaitApproval(proposal, findings, cause));
    }
}

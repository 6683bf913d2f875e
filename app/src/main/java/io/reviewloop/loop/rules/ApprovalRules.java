package io.reviewloop.loop.rules;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds writes back until a person has approved them: in APPROVE mode, if they could cause a merge, or if nothing can
 * verify the change. A dry run holds them back permanently.
 */
final class ApprovalRules {
    private ApprovalRules() {}

    static boolean isNeeded(RuleInput input) {
        return input.mode() != Mode.AUTO
                || mergeRisk(input).isPresent()
                || UnverifiedChangeRules.reasonToHold(input).isPresent();
    }

    /** Why a push, a resolve or a review could merge the pull request, or cost it an approval. */
    static Optional<String> mergeRisk(RuleInput input) {
        if (input.policy().repository().mergeGuard() == RepositorySettings.MergeGuard.OFF) {
            return Optional.empty();
        }
        PullRequest.Merging merging = input.pullRequest().merging();
        if (merging.queued()) {
            return Optional.of("The pull request is in the merge queue, and may merge at any moment.");
        }
        if (merging.automatic()) {
            return Optional.of(
                    "Auto-merge is on, so a push, a resolved thread or Copilot's own approval in its next review could merge the pull request.");
        }
        List<String> approvers = input.snapshot().reviewerVerdicts().stream()
                .filter(Snapshot.ReviewerVerdict::approves)
                .map(opinion -> opinion.byBot() ? "the bot " + opinion.author() : opinion.author())
                .toList();
        return approvers.isEmpty()
                ? Optional.empty()
                : Optional.of("The pull request is approved by %s, and a push could dismiss that."
                        .formatted(TextFormat.list(approvers)));
    }

    /**
     * Approving a reply also approves resolving its thread, unless that could merge commits that the person has not
     * seen.
     */
    static boolean allowsResolve(RuleInput input, Finding finding) {

        return mergeRisk(input).isEmpty()
                || allows(
                        input,
                        proposal -> includedMergeWarning(input, proposal)
                                && proposal.items().contains(Proposal.item(finding))
                                && coversHead(input, proposal));
    }

    private static boolean coversHead(RuleInput input, Proposal proposal) {
        return proposal.headOid().equals(input.snapshot().head())
                || input.ownPushAtHead()
                        .filter(push -> Objects.equals(proposal.changeId(), push.id()))
                        .isPresent();
    }

    /**
     * Holds a review request while auto-merge is on, because a review can complete the merge: Copilot's approval may
     * count, and Copilot resolves its own threads. A snapshot does not say whether the repository counts that approval,
     * so every request is held. Approving a round also approves the request that follows it.
     */
    static Optional<Step> holdRequest(RuleInput input) {
        if (!input.pullRequest().merging().automatic()
                || mergeRisk(input).isEmpty()
                || allows(input, proposal -> includedMergeWarning(input, proposal) && coversHead(input, proposal))) {
            return Optional.empty();
        }
        return Optional.of(new Step.AwaitApproval(
                Proposal.of(input.stored().loop(), input.snapshot().head(), null, List.of(), mergeRisk(input)),
                List.of(),
                "The request for a review of %s waits for your approval.%s"
                        .formatted(input.shortHead(), reasons(input))));
    }

    /** A person who approved a round before auto-merge was switched on did not approve a merge. */
    private static boolean includedMergeWarning(RuleInput input, Proposal proposal) {
        return mergeRisk(input).map(proposal.items()::contains).orElse(true);
    }

    static boolean allows(RuleInput input, Change change) {
        return allows(
                input,
                proposal -> includedMergeWarning(input, proposal)
                        && Objects.equals(proposal.changeId(), change.id())
                        && proposal.headOid().equals(input.snapshot().head()));
    }

    /** An approval expires when the head moves, unless the approved push has landed and still needs its replies. */
    static boolean allows(RuleInput input, Finding finding) {
        // An escalation leaves its thread open, and so cannot cause a merge.
        return (input.mode() == Mode.AUTO && finding.is(Action.ESCALATE))
                || allows(
                        input,
                        proposal -> proposal.items().contains(Proposal.item(finding))
                                && (proposal.headOid().equals(input.snapshot().head())
                                        || input.stored().changes(Change.State.PUSHED).stream()
                                                .anyMatch(push -> Objects.equals(proposal.changeId(), push.id()))));
    }

    private static boolean allows(RuleInput input, Predicate<Proposal> covers) {
        return switch (input.mode()) {
            case AUTO, APPROVE ->
                !isNeeded(input) || input.stored().approved().stream().anyMatch(covers);
            case DRY_RUN -> false;
        };
    }

    /** Asks for approval once the round is triaged and fixed, and before any of it is written. */
    static Optional<Step> hold(RuleInput input) {
        Change change = FixRules.pushable(input)
                .filter(prepared -> !allows(input, prepared))
                .orElse(null);
        List<Finding> findings = input.stored()
                .findings(finding -> (change != null && change.includes(finding))
                        || ((ReplyRules.needsAnswer(input, finding) || ReplyRules.needsRewording(finding))
                                && !allows(input, finding))
                        || (ReplyRules.needsResolve(input, finding) && !allowsResolve(input, finding)));
        Proposal proposal =
                Proposal.of(input.stored().loop(), input.snapshot().head(), change, findings, mergeRisk(input));
        String describeContent = describeContent(change, findings);
        if (input.mode() == Mode.DRY_RUN) {
            String outcome = findings.isEmpty()
                    ? "It had no reply to post."
                    : "It would have written %s.".formatted(describeContent);
            String handOffReason = FixBlockerRules.handOff(input)
                    .map(step -> " " + step.reason())
                    .orElse("");
            return Optional.of(new Step.EndDryRun(
                    proposal,
                    findings,
                    "The dry run is over, and wrote nothing to GitHub. %s Register the pull request in another mode to go ahead.%s"
                            .formatted(outcome, handOffReason)));
        }
        return change == null && findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.AwaitApproval(
                        proposal,
                        findings,
                        "Round %d waits for your approval: %s.%s"
                                .formatted(input.snapshot().round(), describeContent, reasons(input))));
    }

    private static String reasons(RuleInput input) {
        String reasons = Stream.concat(UnverifiedChangeRules.reasonToHold(input).stream(), mergeRisk(input).stream())
                .collect(joining(" "));
        return reasons.isEmpty()
                ? ""
                : " %s Approve or reject it on ReviewLoop's dashboard, or with `reviewloop approve`."
                        .formatted(reasons);
    }

    private static String describeContent(@Nullable Change change, List<Finding> findings) {
        long replies =
                findings.stream().filter(finding -> finding.answer() == null).count();
        List<String> parts = new ArrayList<>();
        if (change != null) {
            parts.add("a %s to %s"
                    .formatted(
                            change.isRevert() ? "revert" : "commit",
                            TextFormat.count(change.files().size(), "file")));
        }
        if (replies > 0) {
            parts.add(replies == 1 ? "1 reply" : replies + " replies");
        }
        if (replies < findings.size()) {
            parts.add("%s to resolve".formatted(TextFormat.count(findings.size() - replies, "thread")));
        }
        return String.join(" and ", parts);
    }
}

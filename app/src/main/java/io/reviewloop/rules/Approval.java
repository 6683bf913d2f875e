package io.reviewloop.rules;

import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Action;
import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Proposal;
import io.reviewloop.model.Prose;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds writes back until a person has approved them: in APPROVE mode, where they could cause a merge, and where nothing
 * can verify the change. A dry run holds them back for good.
 */
final class Approval {
    private Approval() {}

    static boolean isNeeded(Situation at) {
        return at.mode() != Mode.AUTO
                || danger(at).isPresent()
                || UnverifiedChanges.reasonToHold(at).isPresent();
    }

    /** Why a push, a resolve or a review could merge the pull request, or cost it an approval. */
    static Optional<String> danger(Situation at) {
        if (at.policy().repository().mergeGuard() == RepositoryRules.MergeGuard.OFF) {
            return Optional.empty();
        }
        PullRequest.Merging merging = at.pullRequest().merging();
        if (merging.queued()) {
            return Optional.of("The pull request is in the merge queue, and may merge at any moment.");
        }
        if (merging.automatic()) {
            return Optional.of(
                    "Auto-merge is on, so a push, a resolved thread or Copilot's own approval in its next review could merge the pull request.");
        }
        List<String> approvers = at.snapshot().opinions().stream()
                .filter(Snapshot.Opinion::approves)
                .map(opinion -> opinion.byBot() ? "the bot " + opinion.author() : opinion.author())
                .toList();
        return approvers.isEmpty()
                ? Optional.empty()
                : Optional.of("The pull request is approved by %s, and a push could dismiss that."
                        .formatted(Prose.list(approvers)));
    }

    /** An approved reply covers its resolve, unless that could merge commits that the person has not seen. */
    static boolean allowsResolve(Situation at, Finding finding) {

        return danger(at).isEmpty()
                || allows(
                        at,
                        proposal -> warned(at, proposal)
                                && proposal.items().contains(Proposal.item(finding))
                                && coversHead(at, proposal));
    }

    private static boolean coversHead(Situation at, Proposal proposal) {
        return proposal.headOid().equals(at.snapshot().head())
                || at.ourHead()
                        .filter(push -> Objects.equals(proposal.changeId(), push.id()))
                        .isPresent();
    }

    /**
     * A review can complete an auto-merge: Copilot's approval may count, and Copilot resolves its own threads. A snapshot
     * does not say whether the repository counts that approval, so every request is held. Approving a round covers the
     * request that follows it.
     */
    static Optional<Step> holdRequest(Situation at) {
        if (!at.pullRequest().merging().automatic()
                || danger(at).isEmpty()
                || allows(at, proposal -> warned(at, proposal) && coversHead(at, proposal))) {
            return Optional.empty();
        }
        return Optional.of(new Step.AwaitApproval(
                Proposal.of(at.ledger().loop(), at.snapshot().head(), null, List.of(), danger(at)),
                List.of(),
                "The request for a review of %s waits for your approval.%s".formatted(at.shortHead(), reasons(at))));
    }

    /** Whoever approved a round before auto-merge was switched on did not approve a merge. */
    private static boolean warned(Situation at, Proposal proposal) {
        return danger(at).map(proposal.items()::contains).orElse(true);
    }

    static boolean allows(Situation at, Change change) {
        return allows(
                at,
                proposal -> warned(at, proposal)
                        && Objects.equals(proposal.changeId(), change.id())
                        && proposal.headOid().equals(at.snapshot().head()));
    }

    /** An approval lapses when the head moves, unless the push that it approved has landed and is owed its replies. */
    static boolean allows(Situation at, Finding finding) {
        // An escalation leaves its thread open, and so merges nothing.
        return (at.mode() == Mode.AUTO && finding.is(Action.ESCALATE))
                || allows(
                        at,
                        proposal -> proposal.items().contains(Proposal.item(finding))
                                && (proposal.headOid().equals(at.snapshot().head())
                                        || at.ledger().changes(Change.State.PUSHED).stream()
                                                .anyMatch(push -> Objects.equals(proposal.changeId(), push.id()))));
    }

    private static boolean allows(Situation at, Predicate<Proposal> covers) {
        return switch (at.mode()) {
            case AUTO, APPROVE ->
                !isNeeded(at) || at.ledger().approved().stream().anyMatch(covers);
            case DRY_RUN -> false;
        };
    }

    /** Comes once the round is triaged and fixed, and before anything of it is written. */
    static Optional<Step> hold(Situation at) {
        Change change =
                Work.pushable(at).filter(prepared -> !allows(at, prepared)).orElse(null);
        List<Finding> findings = at.ledger()
                .findings(finding -> (change != null && finding.isIn(change))
                        || ((Answers.isOwedAnswer(at, finding) || Answers.isOwedRewording(finding))
                                && !allows(at, finding))
                        || (Answers.isOwedResolve(at, finding) && !allowsResolve(at, finding)));
        Proposal proposal = Proposal.of(at.ledger().loop(), at.snapshot().head(), change, findings, danger(at));
        String content = content(change, findings);
        if (at.mode() == Mode.DRY_RUN) {
            String outcome =
                    findings.isEmpty() ? "It had no reply to post." : "It would have written %s.".formatted(content);
            String trouble =
                    Obstacles.handOff(at).map(step -> " " + step.reason()).orElse("");
            return Optional.of(new Step.EndDryRun(
                    proposal,
                    findings,
                    "The dry run is over, and wrote nothing to GitHub. %s Register the pull request in another mode to go ahead.%s"
                            .formatted(outcome, trouble)));
        }
        return change == null && findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.AwaitApproval(
                        proposal,
                        findings,
                        "Round %d waits for your approval: %s.%s"
                                .formatted(at.snapshot().round(), content, reasons(at))));
    }

    private static String reasons(Situation at) {
        String reasons = Stream.concat(UnverifiedChanges.reasonToHold(at).stream(), danger(at).stream())
                .collect(joining(" "));
        return reasons.isEmpty()
                ? ""
                : " %s Approve or reject it on ReviewLoop's dashboard, or with `reviewloop approve`."
                        .formatted(reasons);
    }

    private static String content(@Nullable Change change, List<Finding> findings) {
        long replies =
                findings.stream().filter(finding -> finding.answer() == null).count();
        List<String> parts = new ArrayList<>();
        if (change != null) {
            parts.add("a %s to %s"
                    .formatted(
                            change.isRevert() ? "revert" : "commit",
                            Prose.count(change.files().size(), "file")));
        }
        if (replies > 0) {
            parts.add(replies == 1 ? "1 reply" : replies + " replies");
        }
        if (replies < findings.size()) {
            parts.add("%s to resolve".formatted(Prose.count(findings.size() - replies, "thread")));
        }
        return String.join(" and ", parts);
    }
}

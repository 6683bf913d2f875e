package io.reviewloop.rules;

import io.reviewloop.model.Change;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Proposal;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** The modes that hold writes back: APPROVE until a person has seen them, and DRY_RUN for good. */
final class Approval {
    private Approval() {}

    static boolean allows(Situation at, Change change) {
        return allows(
                at,
                proposal -> Objects.equals(proposal.changeId(), change.id())
                        && proposal.headOid().equals(at.snapshot().head()));
    }

    /** An approval lapses when the head moves, unless the push that it approved is what moved it. */
    static boolean allows(Situation at, Finding finding) {
        return allows(
                at,
                proposal -> proposal.items().contains(Proposal.item(finding))
                        && (proposal.headOid().equals(at.snapshot().head())
                                || at.ledger().changes(Change.State.PUSHED).stream()
                                        .anyMatch(push -> Objects.equals(proposal.changeId(), push.id()))));
    }

    private static boolean allows(Situation at, Predicate<Proposal> covers) {
        return switch (at.mode()) {
            case AUTO -> true;
            case APPROVE -> at.ledger().approved().stream().anyMatch(covers);
            case DRY_RUN -> false;
        };
    }

    /** Comes once the round is triaged and fixed, and before anything of it is written. */
    static Optional<Step> hold(Situation at) {
        Change change =
                Work.pushable(at).filter(prepared -> !allows(at, prepared)).orElse(null);
        List<Finding> findings = at.ledger()
                .findings(finding -> (change != null && finding.isIn(change))
                        || (Answers.isOwedAnswer(at, finding) && !allows(at, finding)));
        Proposal proposal = Proposal.of(at.ledger().loop(), at.snapshot().head(), change, findings);
        String content = (change == null
                        ? ""
                        : "a commit to %s and "
                                .formatted(Prose.count(change.files().size(), "file")))
                + (findings.size() == 1 ? "1 reply" : findings.size() + " replies");
        if (at.mode() == Mode.DRY_RUN) {
            String outcome =
                    findings.isEmpty() ? "It had no reply to post." : "It would have written %s.".formatted(content);
            String trouble =
                    Work.cannotGoOn(at).map(step -> " " + step.reason()).orElse("");
            return Optional.of(new Step.EndDryRun(
                    proposal,
                    findings,
                    "The dry run is over, and wrote nothing to GitHub. %s Register the pull request in another mode to go ahead.%s"
                            .formatted(outcome, trouble)));
        }
        return findings.isEmpty()
                ? Optional.empty()
                : Optional.of(new Step.AwaitApproval(
                        proposal,
                        findings,
                        "Round %d waits for your approval: %s."
                                .formatted(at.snapshot().round(), content)));
    }
}

package io.reviewloop.rules;

import io.reviewloop.model.Action;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Step;
import java.util.List;
import java.util.Optional;

/** Replying to findings and resolving their threads. */
final class Answers {
    private static final int BATCH = 10;

    private Answers() {}

    static Optional<Step> owedForPush(Situation at) {
        if (at.mode() == Mode.DRY_RUN) {
            return Optional.empty();
        }
        boolean owed = at.ledger().findings().stream()
                .anyMatch(finding -> (finding.isFixed() || finding.isUndone())
                        && (isOwedAnswer(at, finding) || isOwedResolve(at, finding)));
        return owed ? answer(at).or(() -> resolve(at)) : Optional.empty();
    }

    /** Ahead of any approval, as an open thread only ever holds a merge back. */
    static Optional<Step> reopen(Situation at) {
        List<Finding> undone = at.ledger().findings(finding -> finding.past().toReopen());
        return undone.isEmpty() || at.mode() == Mode.DRY_RUN
                ? Optional.empty()
                : Optional.of(new Step.Reopen(
                        batch(at, undone),
                        "Reopening %s whose fixes are gone.".formatted(Prose.count(undone.size(), "thread"))));
    }

    /** After the push, if the fix has one, so that the description never runs ahead of the code. */
    static Optional<Step> reword(Situation at) {
        return at.ledger().findings(finding -> isOwedRewording(finding) && Approval.allows(at, finding)).stream()
                .findFirst()
                .map(finding -> new Step.Reword(finding, "Correcting the pull request's description."));
    }

    static boolean isOwedRewording(Finding finding) {
        Finding.Fix fix = finding.fix();
        return fix != null
                && !fix.awaitsPush()
                && !finding.isFixed()
                && (fix.commit() != null || Work.isOursToFix(finding));
    }

    static Optional<Step> answer(Situation at) {
        List<Finding> owed = at.ledger().findings(finding -> isOwedAnswer(at, finding) && Approval.allows(at, finding));
        List<Finding> inThreads =
                owed.stream().filter(finding -> finding.remark().hasThread()).toList();
        if (inThreads.isEmpty()) {
            return owed.isEmpty()
                    ? Optional.empty()
                    : Optional.of(new Step.AnswerInStatus(
                            owed.stream().limit(BATCH).toList(),
                            "Answering %s in the status comment.".formatted(Prose.count(owed.size(), "finding"))));
        }
        if (at.snapshot().ownDraftReview()) {
            return Situation.handOff(Rules.DRAFT_REVIEW);
        }
        return Optional.of(new Step.Reply(
                batch(at, inThreads), "Replying to %s.".formatted(Prose.count(inThreads.size(), "finding"))));
    }

    static boolean isOwedAnswer(Situation at, Finding finding) {
        // Only a person can answer a request for changes or a doubt, and the status comment lists both as theirs.
        if (finding.answer() != null || finding.isBy(Rail.CHANGES_REQUESTED) || finding.isBy(Rail.DOUBT)) {
            return false;
        }
        // A pushed fix is cited even if the thread was resolved meanwhile, as Copilot does with its own.
        boolean ready = finding.isFixed()
                || finding.isUndone()
                || (finding.standing().open()
                        && !finding.isBy(Rail.NO_MODEL)
                        && (finding.is(Action.DECLINE) || finding.is(Action.ESCALATE)));
        return ready
                && (!finding.remark().hasThread()
                        || at.snapshot()
                                .threadOf(finding)
                                .filter(thread -> finding.past().ruled()
                                        || Ownership.welcomesReply(
                                                thread, at.policy().repository().humanThreads()))
                                .isPresent());
    }

    static Optional<Step> resolve(Situation at) {
        List<Finding> owed =
                at.ledger().findings(finding -> isOwedResolve(at, finding) && Approval.allowsResolve(at, finding));
        if (owed.isEmpty()) {
            return Optional.empty();
        }
        List<Finding> visible = owed.stream()
                .filter(finding -> at.snapshot()
                        .threadOf(finding)
                        .flatMap(thread -> thread.ourReplyTo(finding))
                        .isPresent())
                .toList();
        return Optional.of(
                visible.isEmpty()
                        ? new Step.Wait(
                                Step.Cause.READ_BACK,
                                at.now().plus(at.backoff(1)),
                                "Waiting for GitHub to show our replies.")
                        : new Step.Resolve(
                                batch(at, visible), "Resolving %s.".formatted(Prose.count(visible.size(), "thread"))));
    }

    static boolean isOwedResolve(Situation at, Finding finding) {
        return finding.answer() != null && !finding.answer().adopted() && isSettledButOpen(at, finding);
    }

    /** Threads that we answered before this database knew the pull request. Only outdated ones are still ours. */
    static Optional<Step> cleanUp(Situation at) {
        List<Finding> left = at.ledger().findings(finding -> isSettledButOpen(at, finding));
        return left.isEmpty() || Approval.danger(at).isPresent()
                ? Optional.empty()
                : Optional.of(new Step.Resolve(
                        batch(at, left), "Cleaning up %s.".formatted(Prose.count(left.size(), "outdated thread"))));
    }

    private static boolean isSettledButOpen(Situation at, Finding finding) {
        return finding.answer() != null
                && finding.answer().resolvedAt() == null
                && finding.standing().open()
                && !finding.needsYou()
                && !finding.past().reopened()
                && at.snapshot()
                        .threadOf(finding)
                        .filter(thread -> thread.byOthers().isEmpty())
                        .isPresent();
    }

    /** A snapshot follows each batch, so a larger pull request gets larger batches, not more of them. */
    private static List<Finding> batch(Situation at, List<Finding> findings) {
        return findings.stream()
                .limit(Math.max(BATCH, at.snapshot().threads().size() / 10))
                .toList();
    }
}

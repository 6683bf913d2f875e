package io.reviewloop.rules;

import io.reviewloop.model.Finding;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Step;
import io.reviewloop.model.Watch;
import java.util.List;
import java.util.Optional;

/** Whether the work is done. These rules run only once no finding awaits an answer. */
final class Convergence {
    private Convergence() {}

    static Optional<Step> conclude(Situation at) {
        if (at.singleIteration()) {
            return converge(
                    at, "The single iteration is over: every finding has an answer. No new review was requested.");
        }
        boolean reviewed = at.snapshot()
                .latestRound()
                .filter(review -> isLastWord(at, review))
                .isPresent();
        if (!reviewed) {
            return Optional.empty();
        }
        return at.snapshot().copilotRequested()
                ? Doubts.handOff(at)
                : converge(at, "Copilot reviewed the head, %s, and raised nothing new.".formatted(at.shortHead()));
    }

    private static boolean isLastWord(Situation at, Review review) {
        SeenReview seen = at.seen(review);
        return seen.isOf(at.snapshot().head()) && !BaseChanges.cameAfter(at, seen) && !raisedSomethingNew(at, review);
    }

    /** A review with new findings is never the proof, even once all of them are declined or resolved by somebody else. */
    private static boolean raisedSomethingNew(Situation at, Review review) {
        List<Finding> raised = at.ledger()
                .findings(finding -> review.id().equals(finding.remark().reviewId()));
        long recordedThreads =
                raised.stream().filter(finding -> finding.remark().hasThread()).count();
        return at.snapshot().threadsOf(review).size() > recordedThreads
                || raised.stream().anyMatch(Convergence::isNewProblem);
    }

    /** A doubt or a review's opening text becomes a problem like any other only once a fixer has dealt with it. */
    private static boolean isNewProblem(Finding finding) {
        return finding.isAboutWholeReview()
                ? finding.isFixed() || finding.isBy(Rail.FIXER_DECLINED)
                : !finding.isRepeat();
    }

    private static Optional<Step> converge(Situation at, String reason) {
        Proof proof = proof(at, List.of());
        Watch watch = at.follows() || !proof.escalated().isEmpty() ? Watch.PEOPLE : Watch.NONE;
        String unread =
                proof.unreadFiles() == null ? "" : " " + proof.unreadFiles().sentence();
        return Doubts.handOff(at)
                .or(() -> Answers.cleanUp(at))
                .or(() -> Optional.of(new Step.Converge(
                        proof, watch, withNeedsYou(at, reason + unread + AfterPush.caveat(proof.checks())))));
    }

    static Proof proof(Situation at, List<Integer> revertedRounds) {
        Optional<SeenReview> seen = at.snapshot().latestRound().map(at::seen);
        return new Proof(
                at.snapshot().head(),
                seen.map(SeenReview::commitOid).orElse(null),
                seen.map(SeenReview::submittedAt).orElse(null),
                seen.map(SeenReview::url).orElse(null),
                at.ledger().findings(Finding::needsYou).stream()
                        .map(Finding::id)
                        .toList(),
                at.singleIteration(),
                at.snapshot().checks(),
                revertedRounds,
                at.ledger().unverifiedCommits(),
                at.snapshot()
                        .latestRound()
                        .map(review -> review.report() instanceof Report.Read read ? read.unreadFiles() : null)
                        .orElse(null));
    }

    /** With escalations open, nothing is ever just "done". */
    static String withNeedsYou(Situation at, String reason) {
        int open = at.ledger().findings(Finding::needsYou).size();
        return open == 0 ? reason : "%s. %s".formatted(Prose.needYou(open), reason);
    }
}

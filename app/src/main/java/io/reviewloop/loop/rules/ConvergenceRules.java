package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import java.util.List;
import java.util.Optional;

/** Decides whether the loop is done. These rules run only when no finding awaits an answer. */
final class ConvergenceRules {
    private ConvergenceRules() {}

    static Optional<Step> conclude(RuleInput input) {
        if (input.singleIteration()) {
            return converge(input);
        }
        return input.snapshot()
                .latestRound()
                .filter(review -> provesConvergence(input, review))
                .flatMap(review -> input.snapshot().isReviewPending() ? DoubtRules.handOff(input) : converge(input));
    }

    private static boolean provesConvergence(RuleInput input, Review review) {
        StoredReview seen = input.seen(review);
        return seen.isReviewOf(input.head())
                && !BaseChangeRules.baseChangedAfter(input, seen)
                && !raisedSomethingNew(input, review);
    }

    /** A review with new findings is never the proof, even if they were all declined, or resolved by others. */
    private static boolean raisedSomethingNew(RuleInput input, Review review) {
        List<Finding> raised =
                input.findings(finding -> review.id().equals(finding.remark().reviewId()));
        long recordedThreads =
                raised.stream().filter(finding -> finding.remark().hasThread()).count();
        return input.snapshot().threadsOf(review).size() > recordedThreads
                || raised.stream().anyMatch(ConvergenceRules::isNewProblem);
    }

    /** A doubt or a review's opening text counts as a new problem only once a fixer has handled it. */
    private static boolean isNewProblem(Finding finding) {
        return finding.isAboutWholeReview()
                ? finding.isFixed() || finding.isDecidedByRule(BuiltInRule.FIXER_DECLINED)
                : !finding.isRepeat();
    }

    private static Optional<Step> converge(RuleInput input) {
        Proof proof = proof(input, List.of());
        MonitoringMode watch =
                input.follows() || !proof.escalated().isEmpty() ? MonitoringMode.PEOPLE : MonitoringMode.NONE;
        var cause = new Cause.Converged(
                input.reviewerName(),
                proof.headOid(),
                proof.singleIteration(),
                proof.unreadFiles(),
                Cause.OpenChecks.of(input.snapshot().codeChecks()));
        return DoubtRules.handOff(input)
                .or(() -> ReplyRules.resolveOutdatedThreads(input))
                .or(() -> Optional.of(new Step.Converge(proof, watch, cause)));
    }

    static Proof proof(RuleInput input, List<Integer> revertedRounds) {
        Optional<Review> latest = input.snapshot().latestRound();
        Optional<StoredReview> seen = latest.map(input::seen);
        return new Proof(
                input.head(),
                seen.map(StoredReview::commitOid).orElse(null),
                seen.map(StoredReview::submittedAt).orElse(null),
                seen.map(StoredReview::url).orElse(null),
                input.findings(Finding::needsYou).stream().map(Finding::id).toList(),
                input.singleIteration(),
                input.snapshot().checks(),
                revertedRounds,
                input.stored().unverifiedCommits(),
                latest.map(review -> review.report() instanceof ReviewReport.Parsed read ? read.unreadFiles() : null)
                        .orElse(null));
    }
}

package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Decides whether the loop is done. These rules run only when no finding awaits an answer. */
final class ConvergenceRules {
    private static final Set<String> RULES_WITHOUT_DEFECT =
            Set.of("decline.style", "decline.abstraction", "decline.micro-optimisation");

    private ConvergenceRules() {}

    static Optional<Step> conclude(RuleInput input) {
        if (input.singleIteration()) {
            return converge(input, List.of());
        }
        boolean needsCopilot = input.roles().copilotRole() == ReviewerRole.REQUIRED;
        if (!ReviewerRules.needNothing(input)) {
            // Another request to Copilot would not settle a doubt.
            return needsCopilot && input.snapshot().isReviewPending() && isProvenByCopilot(input)
                    ? DoubtRules.handOff(input)
                    : Optional.empty();
        }
        return converge(
                input,
                input.snapshot()
                        .latestRound()
                        .filter(review -> needsCopilot && raisedSomethingNew(input, review))
                        .map(review -> raisedBy(input, review))
                        .orElse(List.of()));
    }

    static boolean isProvenByCopilot(RuleInput input) {
        return ReviewRequestRules.hasReadHead(input)
                && input.snapshot()
                        .latestRound()
                        .filter(review -> areAllThreadsRecorded(input, review)
                                && (!raisedSomethingNew(input, review) || raisedNoDefect(input, review)))
                        .isPresent();
    }

    private static List<Finding> raisedBy(RuleInput input, Review review) {
        return input.findings(finding -> review.id().equals(finding.remark().reviewId()));
    }

    private static boolean areAllThreadsRecorded(RuleInput input, Review review) {
        return input.snapshot().threadsOf(review).size()
                <= raisedBy(input, review).stream()
                        .filter(finding -> finding.remark().hasThread())
                        .count();
    }

    /** Whatever is unknown, or left to a person, leads to another review as it does under {@code clean-review}. */
    private static boolean raisedNoDefect(RuleInput input, Review review) {
        return input.settings().convergeOn() == RepositorySettings.ConvergeOn.NO_DEFECTS
                && !input.hasFinding(Finding::needsYou)
                && raisedBy(input, review).stream().allMatch(ConvergenceRules::isSettledWithoutDefect);
    }

    private static boolean isSettledWithoutDefect(Finding finding) {
        // A duplicate restates a thread of the same review, which is examined itself.
        if (finding.isAccepted() || (finding.isDecidedByRule(BuiltInRule.DUPLICATE) && !finding.isAboutWholeReview())) {
            return true;
        }
        boolean nothingToPush =
                finding.is(Action.DECLINE) || (finding.is(Action.FIX) && finding.isFixed() && finding.commit() == null);
        return nothingToPush
                && finding.effectiveDecision()
                        .filter(decision -> !mayClaimDefect(decision))
                        .isPresent();
    }

    /** Your own worker need not say whether a finding claims a defect. Then only its rule can show that it does not. */
    private static boolean mayClaimDefect(Decision decision) {
        return decision.claimsDefect()
                || (decision.defect() == null && !RULES_WITHOUT_DEFECT.contains(decision.originalRule()));
    }

    /** New findings count even if they were all declined, or resolved by others. */
    private static boolean raisedSomethingNew(RuleInput input, Review review) {
        return raisedBy(input, review).stream().anyMatch(ConvergenceRules::isNewProblem);
    }

    /** A doubt or a review's opening text counts as a new problem only once a fixer has handled it. */
    private static boolean isNewProblem(Finding finding) {
        return finding.isAboutWholeReview()
                ? finding.isFixed() || finding.isDecidedByRule(BuiltInRule.FIXER_DECLINED)
                : !finding.isRepeat();
    }

    private static Optional<Step> converge(RuleInput input, List<Finding> withoutDefect) {
        Proof proof = proof(input, List.of(), withoutDefect);
        MonitoringMode watch =
                input.follows() || !proof.escalated().isEmpty() ? MonitoringMode.PEOPLE : MonitoringMode.NONE;
        var cause = new Cause.Converged(
                input.reviewerName(),
                proof.headOid(),
                proof.singleIteration(),
                proof.unreadFiles(),
                Cause.OpenChecks.of(input.snapshot().codeChecks()),
                withoutDefect.isEmpty() ? null : new Cause.NoDefects(withoutDefect.size()),
                input.roles().isCopilotAlone() ? null : severalReviewers(input, proof));
        return DoubtRules.handOff(input)
                .or(() -> ReplyRules.resolveOutdatedThreads(input))
                .or(() ->
                        Optional.of(CommitStatusRules.beforeConverging(input, new Step.Converge(proof, watch, cause))));
    }

    private static Cause.SeveralReviewers severalReviewers(RuleInput input, Proof proof) {
        List<String> clean = new ArrayList<>();
        List<String> answered = new ArrayList<>();
        List<String> missed = new ArrayList<>();
        for (ReviewerStatus reviewer : proof.reviewers()) {
            (!reviewer.read() ? missed : reviewer.state() == ReviewerState.Kind.CLEAN ? clean : answered)
                    .add(reviewer.name());
        }
        return new Cause.SeveralReviewers(input.head(), clean, answered, missed);
    }

    /** Copilot's review stands for all if it is required, and otherwise that of the first required reviewer. */
    private static Optional<StoredReview> mainReview(RuleInput input) {
        return input.roles().copilotRole() == ReviewerRole.REQUIRED
                ? input.snapshot().latestRound().map(input::seen)
                : input.roles().others().stream()
                        .filter(entry -> entry.role() == ReviewerRole.REQUIRED)
                        .findFirst()
                        .flatMap(entry -> BotRules.reviewOfHead(input, entry.name()));
    }

    static Proof proof(RuleInput input, List<Integer> revertedRounds) {
        return proof(input, revertedRounds, List.of());
    }

    private static Proof proof(RuleInput input, List<Integer> revertedRounds, List<Finding> withoutDefect) {
        Optional<Review> latest = input.snapshot()
                .latestRound()
                .filter(review -> input.roles().isCopilotAlone() || ReviewRequestRules.hasReadHead(input));
        Optional<StoredReview> seen = mainReview(input);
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
                        .orElse(null),
                input.stored().reproducedDefects(),
                withoutDefect.stream().map(Finding::id).toList(),
                ReviewerStatusRules.of(input).stream()
                        .filter(reviewer -> reviewer.role().isAwaited())
                        .toList());
    }
}

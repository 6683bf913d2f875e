package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.Reviewer;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Rules that make one round serve every required and optional reviewer. */
final class ReviewerRules {
    private ReviewerRules() {}

    static Optional<Step> requireReviewer(RuleInput input) {
        return input.roles().hasRequired()
                ? Optional.empty()
                : RuleInput.handOff(new Cause.InvalidRepositorySettings(
                        "`reviewers` leaves no reviewer required, so nothing could show that a head was reviewed. Make one of them `required`.",
                        input.pullRequest().baseBranch()));
    }

    /** Empty where the loop requests no review, and so waits for none. */
    private static List<ReviewerNeed> needs(RuleInput input) {
        if (input.singleIteration() || input.mode() == Mode.DRY_RUN) {
            return List.of();
        }
        return input.roles().entries().stream()
                .filter(entry -> entry.role().isAwaited())
                .map(entry -> entry.bot()
                        .map(bot -> new BotRules(input, bot).need(entry.role()))
                        .orElseGet(() -> ReviewRequestRules.need(input, entry.role())))
                .toList();
    }

    private static <T extends ReviewerNeed> List<T> ofKind(List<ReviewerNeed> needs, Class<T> kind) {
        return needs.stream().filter(kind::isInstance).map(kind::cast).toList();
    }

    static boolean needNothing(RuleInput input) {
        return needs(input).stream().allMatch(ReviewerNeed.NOTHING::equals);
    }

    static boolean isReviewUnderWay(RuleInput input) {
        return waitFor(input, needs(input)).isPresent();
    }

    private static Optional<Step> waitFor(RuleInput input, List<ReviewerNeed> needs) {
        List<ReviewerNeed.Await> awaited = ofKind(needs, ReviewerNeed.Await.class);
        List<String> names =
                awaited.stream().map(each -> each.reviewer().name()).toList();
        return awaited.stream()
                .map(ReviewerNeed.Await::step)
                .min(Comparator.comparing(Step.Wait::until))
                .map(first -> awaited.size() == 1
                        ? first
                        : new Step.Wait(new Cause.ReviewersPending(names, input.head()), first.until()));
    }

    /** Holds the triage until every reviewer has had its say, so that their findings share one fix and one push. */
    static Optional<Step> completeRound(RuleInput input) {
        List<Finding> untriaged = input.roles().isCopilotAlone() ? List.of() : FixRules.untriaged(input);
        if (untriaged.isEmpty() || RevertRules.isUnderWay(input)) {
            return Optional.empty();
        }
        List<ReviewerNeed> needs = needs(input);
        // Findings on an earlier head are answered first, since their fixes would waste a review of this one.
        if (!isAnyOnHead(input, untriaged) || FixBlockerRules.findBlocker(input).isPresent()) {
            return waitFor(input, needs);
        }
        Optional<Step> request = ofKind(needs, ReviewerNeed.Request.class).stream()
                .map(ReviewerNeed.Request::reviewer)
                .filter(reviewer -> reviewer instanceof ReviewBot || !ReviewRequestRules.hasReadHead(input))
                .findFirst()
                .flatMap(reviewer -> requestBeforeTriage(input, reviewer));
        return request.or(() -> waitFor(input, needs))
                .or(() -> firstRetry(needs.stream()
                        .filter(need -> need instanceof ReviewerNeed.Retry retry && retry.holdsRound())
                        .toList()));
    }

    private static boolean isAnyOnHead(RuleInput input, List<Finding> findings) {
        Set<NodeId> reviews = input.stored().reviews().stream()
                .filter(review -> review.isReviewOf(input.head()))
                .map(StoredReview::id)
                .collect(Collectors.toSet());
        return findings.stream()
                .anyMatch(finding -> reviews.contains(finding.remark().reviewId()));
    }

    /** The same conditions apply as to any request. If our push broke a check, this head is not worth a review. */
    private static Optional<Step> requestBeforeTriage(RuleInput input, Reviewer reviewer) {
        Optional<Step> checks = PostPushCheckRules.checks(input);
        if (checks.isPresent()) {
            return checks.filter(step -> step instanceof Step.Wait || step instanceof Step.RerunCheck);
        }
        return BranchActivityRules.awaitMergeability(input)
                .or(() -> RunLimitRules.beforeRequest(input, reviewer))
                .or(() -> SpendRules.dailyCap(input, reviewer))
                .or(() -> ApprovalRules.holdRequest(input))
                .or(() -> Optional.of(request(input, reviewer)));
    }

    /** Reviewers work side by side, so the loop waits only once each of them has been asked. */
    static Optional<Step> awaitReviews(RuleInput input) {
        List<ReviewerNeed> needs = needs(input);
        boolean asksNext = !ofKind(needs, ReviewerNeed.Request.class).isEmpty()
                && FixRules.toFix(input).isEmpty();
        return asksNext && ofKind(needs, ReviewerNeed.GiveUp.class).isEmpty()
                ? Optional.empty()
                : waitFor(input, needs);
    }

    /** One reviewer's quota does not delay the request to another. */
    static Optional<Step> afterFailedRequests(RuleInput input) {
        List<ReviewerNeed> needs = needs(input);
        return ofKind(needs, ReviewerNeed.GiveUp.class).stream()
                .findFirst()
                .map(ReviewerNeed.GiveUp::step)
                .or(() -> ofKind(needs, ReviewerNeed.Request.class).isEmpty() ? firstRetry(needs) : Optional.empty());
    }

    private static Optional<Step> firstRetry(List<ReviewerNeed> needs) {
        return ofKind(needs, ReviewerNeed.Retry.class).stream()
                .map(ReviewerNeed.Retry::step)
                .min(Comparator.comparing(Step.Wait::until))
                .map(Step.class::cast);
    }

    /** The reviewer that the next request goes to. The rules above it in {@link Rules} ensure that there is one. */
    static Reviewer nextToAsk(RuleInput input) {
        return ofKind(needs(input), ReviewerNeed.Request.class).stream()
                .findFirst()
                .orElseThrow()
                .reviewer();
    }

    static Step request(RuleInput input, Reviewer reviewer) {
        String activity = "Asking %s to review %s."
                .formatted(reviewer.name(), input.head().abbreviated());
        return reviewer instanceof ReviewBot bot
                ? new Step.RequestByComment(bot, activity)
                : new Step.RequestReview(
                        ReviewRequestRules.effort(input), SpendRules.costOfNextReview(input, reviewer), activity);
    }
}

package io.reviewloop.loop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.worker.Recap;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the status comment tells the next {@code reviewloop run}, which has no database. Later releases must read it: add
 * components, but change none.
 *
 * @param byRun false if a service wrote it
 * @param cause the wire name of the cause of {@code state}
 * @param seenUntil later reviews are not counted yet, and later slash commands are not handled yet
 * @param modelTotal for display. Unlike {@code used}, it is never renewed
 * @param request a review that was paid for, or was about to be, and has not arrived
 * @param uncheckedPush our latest push, until a loop has converged on it
 */
public record CarriedState(
        boolean byRun,
        LoopState state,
        String cause,
        CommitId head,
        int needsYou,
        Instant seenUntil,
        Used used,
        ModelUsage modelTotal,
        List<Recap> recaps,
        @Nullable PendingRequest request,
        @Nullable UncheckedPush uncheckedPush,
        Reviews reviews) {

    public CarriedState {
        reviews = requireNonNullElse(reviews, Reviews.NONE);
    }

    /**
     * What counts towards the limits since they were last renewed.
     *
     * @param heads the rounds that were {@link CountedHeads counted by head}, whoever pushed or asked
     * @param checkFixes our pushes that fixed a check which the pull request broke
     */
    public record Used(
            int requests,
            int pushes,
            double reviewDollars,
            double modelDollars,
            long unpricedTokens,
            int heads,
            int checkFixes) {
        public static final Used NONE = new Used(0, 0, 0, 0, 0);

        public Used(int requests, int pushes, double reviewDollars, double modelDollars, long unpricedTokens) {
            this(requests, pushes, reviewDollars, modelDollars, unpricedTokens, 0, 0);
        }

        /** The first push may answer a review that was there before the loop. */
        public int rounds() {
            return Math.max(Math.max(requests, heads), pushes - 1);
        }

        public Used plusModel(double dollars, long tokens) {
            return new Used(
                    requests,
                    pushes,
                    reviewDollars,
                    modelDollars + dollars,
                    unpricedTokens + tokens,
                    heads,
                    checkFixes);
        }

        public Used plusRequest() {
            return new Used(requests + 1, pushes, reviewDollars, modelDollars, unpricedTokens, heads, checkFixes);
        }
    }

    /**
     * What GitHub does not show about the reviews so far.
     *
     * @param countedHeads the latest heads that were rounds, so that a later review of one is no new round
     * @param askedOfCopilot the head that Copilot was last asked about, whatever came of that
     * @param headReadBy the required and optional reviewers that have read the state's head
     */
    public record Reviews(
            List<String> countedHeads, @Nullable CommitId askedOfCopilot, List<String> headReadBy) {
        public static final Reviews NONE = new Reviews(List.of(), null, List.of());

        public Reviews withAskedOfCopilot(@Nullable CommitId head) {
            return new Reviews(countedHeads, head, headReadBy);
        }
    }

    public record PendingRequest(CommitId head, Instant at) {}

    /** {@code failedBefore} names the checks that the push did not break. */
    public record UncheckedPush(CommitId commit, Instant at, boolean expectsChecks, List<String> failedBefore) {}

    /** The state of a pull request that has used this much, and about which nothing else is known. */
    public static CarriedState initial(CommitId head, Used used, Instant now) {
        return new CarriedState(
                true, LoopState.ACTIVE, "", head, 0, now, used, ModelUsage.NONE, List.of(), null, null, Reviews.NONE);
    }

    public CarriedState withUsed(Used other) {
        return new CarriedState(
                byRun,
                state,
                cause,
                head,
                needsYou,
                seenUntil,
                other,
                modelTotal,
                recaps,
                request,
                uncheckedPush,
                reviews);
    }

    /** Counts one more request. {@code pending} is the review that is awaited afterwards. */
    public CarriedState plusRequest(@Nullable PendingRequest pending) {
        return new CarriedState(
                byRun,
                state,
                cause,
                head,
                needsYou,
                seenUntil,
                used.plusRequest(),
                modelTotal,
                recaps,
                pending,
                uncheckedPush,
                reviews);
    }

    public CarriedState withReviews(Reviews other) {
        return new CarriedState(
                byRun,
                state,
                cause,
                head,
                needsYou,
                seenUntil,
                used,
                modelTotal,
                recaps,
                request,
                uncheckedPush,
                other);
    }

    /** The same state, as a run writes it with its claim. */
    public CarriedState takenOver() {
        return new CarriedState(
                true,
                LoopState.ACTIVE,
                "",
                head,
                needsYou,
                seenUntil,
                used,
                modelTotal,
                recaps,
                request,
                uncheckedPush,
                reviews);
    }

    /** Renews the limits, and overrules whatever stopped the loop, as resuming does in a service. */
    public CarriedState renewed() {
        List<Recap> overruled = recaps.stream()
                .map(recap -> recap.letsLoopGoOn()
                        ? recap
                        : recap.with(Recap.Verdict.CONTINUE, true, false, List.of(), false))
                .toList();
        UncheckedPush push = state == LoopState.HANDED_OFF ? null : uncheckedPush;
        return new CarriedState(
                true,
                LoopState.ACTIVE,
                "",
                head,
                needsYou,
                seenUntil,
                Used.NONE,
                modelTotal,
                overruled,
                request,
                push,
                reviews.withAskedOfCopilot(null));
    }
}

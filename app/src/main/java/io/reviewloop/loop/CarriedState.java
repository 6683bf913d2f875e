package io.reviewloop.loop;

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
        @Nullable UncheckedPush uncheckedPush) {

    /** What counts towards the limits since they were last renewed. */
    public record Used(int requests, int pushes, double reviewDollars, double modelDollars, long unpricedTokens) {
        public static final Used NONE = new Used(0, 0, 0, 0, 0);

        /** The first push may answer a review that was there before the loop. */
        public int rounds() {
            return Math.max(requests, pushes - 1);
        }

        public Used plusModel(double dollars, long tokens) {
            return new Used(requests, pushes, reviewDollars, modelDollars + dollars, unpricedTokens + tokens);
        }
    }

    public record PendingRequest(CommitId head, Instant at) {}

    /** {@code failedBefore} names the checks that the push did not break. */
    public record UncheckedPush(CommitId commit, Instant at, boolean expectsChecks, List<String> failedBefore) {}

    /** The state of a pull request that has used this much, and about which nothing else is known. */
    public static CarriedState initial(CommitId head, Used used, Instant now) {
        return new CarriedState(true, LoopState.ACTIVE, "", head, 0, now, used, ModelUsage.NONE, List.of(), null, null);
    }

    public CarriedState withUsed(Used other) {
        return new CarriedState(
                byRun, state, cause, head, needsYou, seenUntil, other, modelTotal, recaps, request, uncheckedPush);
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
                uncheckedPush);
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
                true, LoopState.ACTIVE, "", head, needsYou, seenUntil, Used.NONE, modelTotal, overruled, request, push);
    }
}

package io.reviewloop.loop;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Everything in one loop that waits for a person's action.
 *
 * @param reason the loop's reason, worded for the dashboard
 * @param proposal the proposal that waits for approval, or what a dry run would have written
 * @param proposalFindings the findings that the proposal answers, by id
 * @param recap the recap that stopped the loop
 * @param revertible our latest commit, if it can be reverted
 * @param revertibleRounds the rounds that have a commit that can be reverted
 * @param hasPatch whether there are verified fixes that could not be pushed
 * @param stoppable whether the loop is running, or could start again by itself
 * @param resumable whether resuming could get the loop further
 * @param unfixable the ids of the escalations and proposed findings that the worker cannot fix
 */
public record LoopAttentionView(
        LoopView loop,
        String reason,
        List<FindingView> escalations,
        @Nullable ProposalView proposal,
        Map<Long, FindingView> proposalFindings,
        @Nullable Recap recap,
        @Nullable CommitId revertible,
        List<Integer> revertibleRounds,
        boolean hasPatch,
        boolean stoppable,
        boolean resumable,
        Set<Long> unfixable) {}

package io.reviewloop.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is a person's to settle in one loop.
 *
 * @param proposal what waits for approval, or what a dry run would have written
 * @param recap the one that has stopped the loop
 * @param revertible our latest commit, if it can be reverted
 * @param revertibleRounds those that have such a commit
 * @param hasPatch whether there are verified fixes that could not be pushed
 * @param stoppable whether it runs, or could wake by itself
 */
public record Attention(
        LoopView loop,
        List<FindingView> escalations,
        @Nullable ProposalView proposal,
        @Nullable Recap recap,
        @Nullable CommitId revertible,
        List<Integer> revertibleRounds,
        boolean hasPatch,
        boolean stoppable) {}

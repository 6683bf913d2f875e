package io.reviewloop.loop;

import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A loop's rounds in full detail.
 *
 * @param entries the latest rounds, newest first; round 0 holds what came before any review
 * @param nextGate the round at which the next recap is due
 */
public record LoopHistory(
        List<Round> rounds, List<Entry> entries, List<Recap> recaps, int recapInterval, int nextGate) {
    public record Entry(int number, @Nullable Round round, List<FindingView> findings, List<Commit> commits) {}

    /** {@code verification} says in Markdown what was checked. */
    public record Commit(List<Long> findingIds, String diff, String verification, String verifyLog) {}
}

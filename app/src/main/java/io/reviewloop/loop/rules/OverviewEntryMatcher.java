package io.reviewloop.loop.rules;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import java.util.List;
import java.util.Optional;

/**
 * Matches the vote-tagged entries of a review's overview to the threads that they restate. A matched entry is not a
 * separate finding, but the worker receives its text with the thread.
 */
public final class OverviewEntryMatcher {
    private OverviewEntryMatcher() {}

    /** Matches only if the review has one entry and one thread at that line. The judge decides other cases. */
    static Optional<ReviewThread> threadOf(ReviewReport.BodyFinding entry, Review review, Snapshot snapshot) {
        if (!entry.voteTagged()) {
            return Optional.empty();
        }
        List<ReviewThread> threads = snapshot.threadsOf(review).stream()
                .filter(thread -> isAtSameLine(entry, thread))
                .toList();
        return threads.size() == 1
                        && review.bodyFindings().stream()
                                        .filter(other -> isAtSameLine(other, threads.get(0)))
                                        .count()
                                == 1
                ? Optional.of(threads.get(0))
                : Optional.empty();
    }

    /** What the overview says about this thread, or an empty string. */
    public static String textFor(ReviewThread thread, Snapshot snapshot) {
        return snapshot.reviews().stream()
                .filter(review -> !review.bodyFindings().isEmpty() && thread.isFrom(review))
                .flatMap(review -> review.bodyFindings().stream()
                        .filter(entry -> threadOf(entry, review, snapshot)
                                .filter(thread::equals)
                                .isPresent()))
                .map(ReviewReport.BodyFinding::text)
                .findFirst()
                .orElse("");
    }

    /** The overview's line numbers refer to the reviewed commit, whereas a thread's line moves with later pushes. */
    private static boolean isAtSameLine(ReviewReport.BodyFinding entry, ReviewThread thread) {
        Integer line = entry.line();
        if (line == null || !entry.path().equals(thread.path())) {
            return false;
        }
        ReviewThread.Anchor anchor = thread.anchor();
        return anchor == null
                ? line.equals(thread.line())
                : anchor.originalLines().first() <= line
                        && line <= anchor.originalLines().last();
    }
}

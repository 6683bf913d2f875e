package io.reviewloop.rules;

import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import java.util.List;
import java.util.Optional;

/**
 * Matches the vote-tagged entries of a review's overview to the threads that they restate. A matched entry is no finding
 * of its own, and the worker gets its text with the thread, so nothing is decided unseen.
 */
public final class OverviewEntries {
    private OverviewEntries() {}

    /** The match must be unambiguous: one entry and one thread of this review at that line. The judge settles the rest. */
    static Optional<ReviewThread> threadOf(Report.BodyFinding entry, Review review, Snapshot snapshot) {
        if (!entry.voteTagged()) {
            return Optional.empty();
        }
        List<ReviewThread> threads = snapshot.threadsOf(review).stream()
                .filter(thread -> isAt(entry, thread))
                .toList();
        return threads.size() == 1
                        && review.bodyFindings().stream()
                                        .filter(other -> isAt(other, threads.get(0)))
                                        .count()
                                == 1
                ? Optional.of(threads.get(0))
                : Optional.empty();
    }

    /** What the overview says about this thread, or an empty string. */
    public static String textFor(ReviewThread thread, Snapshot snapshot) {
        return snapshot.reviews().stream()
                .filter(thread::isFrom)
                .flatMap(review -> review.bodyFindings().stream()
                        .filter(entry -> threadOf(entry, review, snapshot)
                                .filter(thread::equals)
                                .isPresent()))
                .map(Report.BodyFinding::text)
                .findFirst()
                .orElse("");
    }

    /** The overview counts lines in the reviewed commit, and a thread's own line moves with later pushes. */
    private static boolean isAt(Report.BodyFinding entry, ReviewThread thread) {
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

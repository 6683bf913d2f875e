package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of {@link SnapshotObserver} that turns a review's body into findings, opening text to triage, and a doubt. */
final class ReviewBodyObserver {
    private ReviewBodyObserver() {}

    /** A body's findings are stored when the review is first seen, since later reviews do not repeat them. */
    static List<LoopEvent> ofNewReview(RuleInput input, Review review, StoredReview seen, List<ReviewThread> threads) {
        List<LoopEvent> items = new ArrayList<>();
        toTriage(input, review, seen).forEach(remark -> items.add(newFinding(input, remark, null)));
        doubt(input, seen, DoubtRules.findReasons(review, seen, threads.size())).ifPresent(items::add);
        return items;
    }

    /**
     * Checks a stored review for content that was missed, because the review was edited or an earlier release parsed
     * it. This matters only if the review could become the proof. Missed content becomes a doubt, which causes no paid
     * work.
     */
    static Optional<LoopEvent> ofStoredReview(RuleInput input, Review review, StoredReview seen) {
        if (!input.isRunning()
                || !seen.isReviewOf(input.head())
                || input.stored().findingFor(doubtKey(seen)).isPresent()) {
            return Optional.empty();
        }
        List<String> reasons = new ArrayList<>(DoubtRules.findReasons(
                review, seen, input.snapshot().threadsOf(review).size()));
        toTriage(input, review, seen).stream()
                .filter(remark -> input.stored().findingFor(remark.key()).isEmpty())
                .forEach(remark -> reasons.add("%s's review says this about %s, and it was never triaged: %s"
                        .formatted(seen.reviewer(), remark.location(), DoubtRules.quote(remark.body()))));
        return doubt(input, seen, reasons);
    }

    private static List<Finding.Remark> toTriage(RuleInput input, Review review, StoredReview seen) {
        List<Finding.Remark> remarks = new ArrayList<>();
        List<ReviewReport.BodyFinding> entries = review.bodyFindings();
        for (int i = 0; i < entries.size(); i++) {
            ReviewReport.BodyFinding entry = entries.get(i);
            if (OverviewEntryMatcher.threadOf(entry, review, input.snapshot()).isEmpty()) {
                remarks.add(remark(
                                Finding.Source.BODY,
                                review.id() + "/" + i,
                                seen,
                                entry.path(),
                                entry.line(),
                                entry.text())
                        .withSeverity(entry.severity()));
            }
        }
        if (review.report() instanceof ReviewReport.Parsed read
                && read.verdict() == ReviewReport.Verdict.CLOSER_LOOK
                && !read.openingText().isEmpty()
                && entries.isEmpty()
                && input.snapshot().threadsOf(review).isEmpty()) {
            remarks.add(remark(Finding.Source.SUMMARY, review.id() + "/summary", seen, "", null, read.openingText()));
        }
        return remarks;
    }

    private static Optional<LoopEvent> doubt(RuleInput input, StoredReview seen, List<String> reasons) {
        if (reasons.isEmpty()) {
            return Optional.empty();
        }
        String more = reasons.size() > 1 ? " That is 1 of %d reasons.".formatted(reasons.size()) : "";
        Decision decision = BuiltInRule.DOUBT.escalate(
                reasons.get(0) + more + " Read the review, then accept this or say what to fix.");
        Finding.Remark remark =
                remark(Finding.Source.DOUBT, doubtKey(seen), seen, "", null, String.join("\n\n", reasons));
        return Optional.of(newFinding(input, remark, decision));
    }

    static String doubtKey(StoredReview review) {
        return review.id() + "/doubt";
    }

    private static Finding.Remark remark(
            Finding.Source source, String key, StoredReview review, String path, @Nullable Integer line, String text) {
        String author = source == Finding.Source.DOUBT ? "ReviewLoop" : review.reviewer();
        return new Finding.Remark(
                source, key, review.id(), requireNonNull(review.round()), path, line, text, review.url(), author, "");
    }

    private static LoopEvent newFinding(RuleInput input, Finding.Remark remark, @Nullable Decision decision) {
        Snapshot.StatusComment status = input.snapshot().statusComment();
        CommentMarkers.Reply marker = status == null ? null : status.answers().get(remark.key());
        return status != null && marker != null
                ? MarkerRecoveryRules.ofNewFinding(
                        remark,
                        Finding.ThreadState.OPEN,
                        marker,
                        new Finding.Answer(input.now(), status.url(), null, true))
                : new ReviewEvent.NewFinding(remark, Finding.ThreadState.OPEN, decision, null, null, 0);
    }
}

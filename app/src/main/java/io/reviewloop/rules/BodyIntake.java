package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Comment;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The part of {@link Intake} that turns a review's body into findings, opening text to triage, and a doubt. */
final class BodyIntake {
    private BodyIntake() {}

    /** Stored on first sight, since later reviews do not repeat them. */
    static List<Observation> ofNewReview(Situation at, Review review, SeenReview seen) {
        List<Observation> items = new ArrayList<>();
        toTriage(at, review, seen).forEach(remark -> items.add(newFinding(at, remark, null)));
        doubt(
                        at,
                        review,
                        seen,
                        Doubts.about(
                                review, seen, at.snapshot().threadsOf(review).size()))
                .ifPresent(items::add);
        return items;
    }

    /**
     * A review that was stored earlier can hold more than was read then: it may have been edited, or stored by an earlier
     * release. That matters only if it could become the proof. What was missed is then a doubt, which costs no paid work.
     */
    static Optional<Observation> ofStoredReview(Situation at, Review review, SeenReview seen) {
        if (!at.isRunning()
                || !seen.isOf(at.snapshot().head())
                || at.ledger().findingFor(doubtKey(review)).isPresent()) {
            return Optional.empty();
        }
        List<String> reasons = new ArrayList<>(
                Doubts.about(review, seen, at.snapshot().threadsOf(review).size()));
        toTriage(at, review, seen).stream()
                .filter(remark -> at.ledger().findingFor(remark.key()).isEmpty())
                .forEach(remark -> reasons.add("Copilot's review says this about %s, and it was never triaged: %s"
                        .formatted(remark.location(), Doubts.quote(remark.body()))));
        return doubt(at, review, seen, reasons);
    }

    private static List<Finding.Remark> toTriage(Situation at, Review review, SeenReview seen) {
        List<Finding.Remark> remarks = new ArrayList<>();
        List<Report.BodyFinding> entries = review.bodyFindings();
        for (int i = 0; i < entries.size(); i++) {
            Report.BodyFinding entry = entries.get(i);
            if (OverviewEntries.threadOf(entry, review, at.snapshot()).isEmpty()) {
                remarks.add(remark(
                        Finding.Source.BODY, review.id() + "/" + i, seen, entry.path(), entry.line(), entry.text()));
            }
        }
        if (review.report() instanceof Report.Read read
                && read.verdict() == Report.Verdict.CLOSER_LOOK
                && !read.lead().isEmpty()
                && entries.isEmpty()
                && at.snapshot().threadsOf(review).isEmpty()) {
            remarks.add(remark(Finding.Source.SUMMARY, review.id() + "/summary", seen, "", null, read.lead()));
        }
        return remarks;
    }

    private static Optional<Observation> doubt(Situation at, Review review, SeenReview seen, List<String> reasons) {
        if (reasons.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(newFinding(
                at,
                remark(Finding.Source.DOUBT, doubtKey(review), seen, "", null, String.join("\n\n", reasons)),
                Rail.DOUBT.escalate("%s%s Read the review, then accept this or say what to fix."
                        .formatted(
                                reasons.get(0),
                                reasons.size() > 1 ? " That is 1 of %d reasons.".formatted(reasons.size()) : ""))));
    }

    private static String doubtKey(Review review) {
        return review.id() + "/doubt";
    }

    private static Finding.Remark remark(
            Finding.Source source, String key, SeenReview review, String path, @Nullable Integer line, String text) {
        String author = source == Finding.Source.DOUBT ? "ReviewLoop" : Comment.COPILOTS_NAME;
        return new Finding.Remark(
                source, key, review.id(), requireNonNull(review.round()), path, line, text, review.url(), author, "");
    }

    private static Observation newFinding(Situation at, Finding.Remark remark, @Nullable Decision decision) {
        Snapshot.StatusComment status = at.snapshot().statusComment();
        Markers.Reply marker = status == null ? null : status.answers().get(remark.key());
        return status != null && marker != null
                ? EarlierAnswers.ofNewFinding(
                        remark, Finding.Standing.OPEN, marker, new Finding.Answer(at.now(), status.url(), null, true))
                : new Observation.NewFinding(remark, Finding.Standing.OPEN, decision, null, null, 0);
    }
}

package io.reviewloop.loop.simulation;

import io.reviewloop.github.ReviewComment;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import java.util.List;

/** Simulates Copilot: it raises findings, repeats itself, fails, and sometimes never answers. */
final class SimulatedReviewer {
    private final SimulatedGitHub github;
    private final SeededRandom random;
    private final int findingChance;
    private int distinctFindings;

    SimulatedReviewer(SimulatedGitHub github, SeededRandom random) {
        this.github = github;
        this.random = random;
        this.findingChance = random.oneOf(List.of(30, 60, 60, 100));
    }

    /** Answers the oldest pending review request, and returns a description of the outcome. */
    String answerOldestRequest() {
        SimulatedGitHub.PendingReview request = github.pending.remove();
        github.laggingRequest.catchUp();
        String id = "review " + (github.reviews.size() + 1);
        if (random.percent(3)) {
            return "Copilot drops a request";
        }
        if (random.percent(8)) {
            ReviewReport.Cause cause = random.oneOf(List.of(
                    ReviewReport.Cause.TRANSIENT,
                    ReviewReport.Cause.TRANSIENT,
                    ReviewReport.Cause.QUOTA,
                    ReviewReport.Cause.TOO_LARGE));
            return submit(
                    id, request, new ReviewReport.Failure(cause, "No review."), false, false, "a notice, " + cause);
        }
        int known = distinctFindings;
        int inline = random.percent(findingChance) ? random.between(1, 2) : 0;
        for (int count = 0; count < inline; count++) {
            github.openThread()
                    .add(ReviewComment.AuthorKind.REVIEWER, "Copilot", nextFindingText(known), new NodeId(id));
        }
        List<ReviewReport.BodyFinding> inBody = random.percent(12)
                ? List.of(new ReviewReport.BodyFinding("a.txt", 1, nextFindingText(known), false))
                : List.of();
        if (random.percent(4)) {
            return submit(
                    id,
                    request,
                    new ReviewReport.Unreadable(inBody),
                    distinctFindings == known,
                    true,
                    "unreadable, with " + inline + " inline");
        }
        ReviewReport.Verdict verdict = random.percent(15) ? ReviewReport.Verdict.CLOSER_LOOK : null;
        int hidden = random.percent(3) ? 1 : 0;
        return submit(
                id,
                request,
                new ReviewReport.Parsed(
                        false,
                        verdict,
                        "Look closer at " + id,
                        inline + hidden,
                        inBody.size(),
                        inBody,
                        List.of(),
                        null),
                distinctFindings == known,
                hidden > 0,
                inline + " inline, " + inBody.size() + " in its body, " + hidden + " hidden, "
                        + (distinctFindings - known) + " new");
    }

    private String nextFindingText(int known) {
        return "p" + (known > 0 && random.percent(25) ? random.between(1, known) : ++distinctFindings);
    }

    private String submit(
            String id,
            SimulatedGitHub.PendingReview request,
            ReviewReport report,
            boolean clean,
            boolean doubtful,
            String summary) {
        github.reviews.add(new SimulatedGitHub.SubmittedReview(
                new Review(new NodeId(id), id, request.head(), github.now, "BALANCED", report),
                request,
                clean,
                doubtful));
        return "Copilot submits " + id + " of " + request.head() + ": " + summary;
    }
}

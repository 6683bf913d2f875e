package io.reviewloop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Finding;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Step;
import io.reviewloop.model.Watch;
import java.util.List;
import java.util.Optional;

/** Whether the work is done. These rules run only once no finding awaits an answer. */
final class Convergence {
    private Convergence() {}

    static Optional<Step> conclude(Situation at) {
        Review last = at.snapshot()
                .latestRound()
                .filter(review -> isLastWord(at, review))
                .orElse(null);
        String doubt = last == null ? null : doubt(at, last).orElse(null);
        if (last != null && doubt != null) {
            // After a resume, a person has seen the doubt, and a fresh review is the only way to a proof.
            return at.singleIteration() || at.seen(last).run() == at.run()
                    ? Situation.handOff("%s Read it at %s and deal with what it says. Resuming asks for a new review."
                            .formatted(doubt, last.url()))
                    : Optional.empty();
        }
        if (at.singleIteration()) {
            return converge(
                    at, "The single iteration is over: every finding has an answer. No new review was requested.");
        }
        return last != null && !at.snapshot().copilotRequested()
                ? converge(at, "Copilot reviewed the head, %s, and raised nothing new.".formatted(at.shortHead()))
                : Optional.empty();
    }

    private static boolean isLastWord(Situation at, Review review) {
        return at.seen(review).isOf(at.snapshot().head())
                && at.snapshot().reviews().indexOf(review) >= at.sighting().staleReviews()
                && !raisedSomethingNew(at, review);
    }

    /** A review with new findings is never the proof, even once all of them are declined or resolved by somebody else. */
    private static boolean raisedSomethingNew(Situation at, Review review) {
        int repeats = at.ledger()
                .findings(finding -> review.id().equals(finding.remark().reviewId()) && finding.isRepeat())
                .size();
        return threadsOf(at, review) + review.bodyFindings().size() > repeats;
    }

    private static long threadsOf(Situation at, Review review) {
        return at.snapshot().threads().stream()
                .filter(thread -> thread.isFrom(review))
                .count();
    }

    /** Why a review that gave us nothing to work on is still not clean. */
    private static Optional<String> doubt(Situation at, Review review) {
        if (!(review.report() instanceof Report.Read report)) {
            return Optional.of(
                    "Copilot's review is in a format that ReviewLoop cannot read, so it does not count as clean.");
        }
        int statedInline = requireNonNullElse(report.inlineCount(), 0);
        long visibleInline = threadsOf(at, review)
                + (report.format().countsEarlierThreads() ? at.seen(review).earlierOpenThreads() : 0);
        long hidden = Math.max(0, statedInline - visibleInline)
                + Math.max(
                        0, report.statedBodyFindings() - report.bodyFindings().size());
        if (hidden > 0) {
            return Optional.of(
                    "Copilot's review counts %s that ReviewLoop cannot see.".formatted(Prose.count(hidden, "finding")));
        }
        boolean objects = report.verdict() == Report.Verdict.CLOSER_LOOK || report.verdict() == Report.Verdict.CHANGES;
        if (objects && statedInline == 0 && report.bodyFindings().isEmpty()) {
            String verdict = report.verdict() == Report.Verdict.CHANGES
                    ? "recommends changes"
                    : "says that this needs a closer look";
            return Optional.of("Copilot's review %s, and lists no finding: \"%s\"".formatted(verdict, report.lead()));
        }
        return Optional.empty();
    }

    private static Optional<Step> converge(Situation at, String reason) {
        Proof proof = proof(at, List.of());
        Watch watch = at.follows() || !proof.escalated().isEmpty() ? Watch.PEOPLE : Watch.NONE;
        return Answers.cleanUp(at)
                .or(() -> Optional.of(
                        new Step.Converge(proof, watch, withNeedsYou(at, reason + AfterPush.caveat(proof.checks())))));
    }

    static Proof proof(Situation at, List<Integer> revertedRounds) {
        Optional<SeenReview> seen = at.snapshot().latestRound().map(at::seen);
        return new Proof(
                at.snapshot().head(),
                seen.map(SeenReview::commitOid).orElse(null),
                seen.map(SeenReview::submittedAt).orElse(null),
                seen.map(SeenReview::url).orElse(null),
                at.ledger().findings(Finding::needsYou).stream()
                        .map(Finding::id)
                        .toList(),
                at.singleIteration(),
                at.snapshot().checks(),
                revertedRounds,
                at.ledger().unverifiedCommits());
    }

    /** With escalations open, nothing is ever just "done". */
    static String withNeedsYou(Situation at, String reason) {
        int open = at.ledger().findings(Finding::needsYou).size();
        return open == 0 ? reason : "%s. %s".formatted(Prose.needYou(open), reason);
    }
}

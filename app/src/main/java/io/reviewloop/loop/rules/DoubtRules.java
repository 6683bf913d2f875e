package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Finds the parts of a review that ReviewLoop cannot interpret. They block convergence until a person accepts them. */
final class DoubtRules {
    private static final int MAX_QUOTE_LENGTH = 300;
    private static final int MAX_PARTS = 20;

    private DoubtRules() {}

    /** Returns one sentence for each reason to doubt a review that has this many threads. */
    static List<String> findReasons(Review review, StoredReview seen, int threads) {
        String subject = seen.reviewer() + "'s review ";
        if (!(review.report() instanceof ReviewReport.Parsed report)) {
            return review.isRound() ? List.of(subject + "is in a format that ReviewLoop cannot read.") : List.of();
        }
        List<String> reasons = new ArrayList<>();
        int statedInline = requireNonNullElse(report.inlineCount(), 0);
        int visibleInline = threads + (report.countsEarlierThreads() ? seen.earlierOpenThreads() : 0);
        int hidden = Math.max(0, statedInline - visibleInline)
                + report.statedBodyFindings()
                - report.bodyFindings().size();
        if (hidden > 0) {
            reasons.add(
                    subject + "counts %s that ReviewLoop cannot see.".formatted(TextFormat.count(hidden, "finding")));
        }
        report.unknownParts().stream()
                .limit(MAX_PARTS)
                .forEach(part -> reasons.add(subject + "has a part that ReviewLoop cannot read: " + quote(part)));
        boolean listsNothing =
                statedInline == 0 && threads == 0 && report.bodyFindings().isEmpty();
        if (listsNothing && report.verdict() == ReviewReport.Verdict.CHANGES) {
            reasons.add(subject + "recommends changes, and lists no finding: " + quote(report.openingText()));
        }
        if (listsNothing
                && report.verdict() == ReviewReport.Verdict.CLOSER_LOOK
                && report.openingText().isEmpty()) {
            reasons.add(subject + "asks for a closer look, and does not say why.");
        }
        ReviewReport.UnreadFiles unread = report.unreadFiles();
        if (unread != null && unread.changed() != null && unread.count() >= unread.changed()) {
            reasons.add(subject + "says that it read none of the changed files.");
        }
        return reasons;
    }

    static String quote(String text) {
        return "\"%s\"".formatted(TextFormat.truncate(TextFormat.oneLine(text), MAX_QUOTE_LENGTH));
    }

    /** Hands off while a doubt is open. Another review would not settle it, so resuming leads here again. */
    static Optional<Step> handOff(RuleInput input) {
        List<Finding> open = input.findings(Finding::isOpenDoubt);
        if (open.isEmpty()) {
            return Optional.empty();
        }
        Finding first = open.get(0);
        Finding.Remark remark = first.remark();
        String text = remark.body().lines().findFirst().orElse("");
        String reviewer = input.stored().reviews().stream()
                .filter(review -> review.id().equals(remark.reviewId()))
                .map(StoredReview::reviewer)
                .findFirst()
                .orElse(remark.author());
        String judgement = null;
        if (remark.source() == Finding.Source.SUMMARY) {
            text = quote(remark.body());
            judgement = TextFormat.asSentence(
                    TextFormat.truncate(first.decisionToReport().rationale(), MAX_QUOTE_LENGTH));
        }
        return RuleInput.handOff(new Cause.OpenDoubt(reviewer, first.id(), remark.url(), text, judgement, open.size()));
    }
}

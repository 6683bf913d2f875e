package io.reviewloop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Finding;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Step;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Says what in a review ReviewLoop cannot account for, and stops the loop from converging until a person accepts it. */
final class Doubts {
    private static final int QUOTED = 300;
    private static final int MOST_PARTS = 20;

    private Doubts() {}

    /** One sentence for each reason. {@code threads} counts the review's own. */
    static List<String> about(Review review, SeenReview seen, int threads) {
        if (!(review.report() instanceof Report.Read report)) {
            return review.isRound()
                    ? List.of("Copilot's review is in a format that ReviewLoop cannot read.")
                    : List.of();
        }
        List<String> reasons = new ArrayList<>();
        int statedInline = requireNonNullElse(report.inlineCount(), 0);
        int visibleInline = threads + (report.format().countsEarlierThreads() ? seen.earlierOpenThreads() : 0);
        int hidden = Math.max(0, statedInline - visibleInline)
                + report.statedBodyFindings()
                - report.bodyFindings().size();
        if (hidden > 0) {
            reasons.add(
                    "Copilot's review counts %s that ReviewLoop cannot see.".formatted(Prose.count(hidden, "finding")));
        }
        report.unknownParts().stream()
                .limit(MOST_PARTS)
                .forEach(
                        part -> reasons.add("Copilot's review has a part that ReviewLoop cannot read: " + quote(part)));
        boolean listsNothing =
                statedInline == 0 && threads == 0 && report.bodyFindings().isEmpty();
        if (listsNothing && report.verdict() == Report.Verdict.CHANGES) {
            reasons.add("Copilot's review recommends changes, and lists no finding: " + quote(report.lead()));
        }
        if (listsNothing
                && report.verdict() == Report.Verdict.CLOSER_LOOK
                && report.lead().isEmpty()) {
            reasons.add("Copilot's review asks for a closer look, and does not say why.");
        }
        Report.UnreadFiles unread = report.unreadFiles();
        if (unread != null && unread.changed() != null && unread.count() >= unread.changed()) {
            reasons.add("Copilot's review says that it read none of the changed files.");
        }
        return reasons;
    }

    static String quote(String text) {
        return "\"%s\"".formatted(Prose.clip(Prose.oneLine(text), QUOTED));
    }

    /** Takes the place of converging. Another review would not settle a doubt, so resuming leads here again. */
    static Optional<Step> handOff(Situation at) {
        List<Finding> open = at.ledger().findings(Finding::isOpenDoubt);
        if (open.isEmpty()) {
            return Optional.empty();
        }
        Finding first = open.get(0);
        String text = first.remark().source() == Finding.Source.SUMMARY
                ? "Copilot's review asks for a closer look: %s %s"
                        .formatted(
                                quote(first.remark().body()),
                                Prose.sentence(
                                        Prose.clip(first.decisionToReport().rationale(), QUOTED)))
                : first.remark().body().lines().findFirst().orElse("");
        return Situation.handOff(
                "%s Read it at %s. The loop cannot converge with %s open. To accept, comment `/reviewloop accept`, use the dashboard, or run `reviewloop decide %d decline REASON`. That needs no new review."
                        .formatted(text, first.remark().url(), Prose.count(open.size(), "doubt"), first.id()));
    }
}

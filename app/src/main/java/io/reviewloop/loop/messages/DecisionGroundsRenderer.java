package io.reviewloop.loop.messages;

import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.messages.MarkdownSanitizer;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Evidence;
import io.reviewloop.review.Precedent;
import io.reviewloop.review.SecondOpinion;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Renders what backs a decision: the permalinks of its evidence, the second opinion, and a precedent. */
final class DecisionGroundsRenderer {
    private DecisionGroundsRenderer() {}

    /** Returns one line of Markdown, which is empty if there is nothing to add to the rationale. */
    static String of(Decision decision) {
        return (evidence(decision) + " " + precedent(decision.grounds().precedent())).strip();
    }

    private static String precedent(Precedent.@Nullable Citation cited) {
        return cited == null
                ? ""
                : TemplateRenderer.render(
                        "replies/precedent.md",
                        Map.of("url", cited.url(), "description", cited.kind().description()));
    }

    private static String evidence(Decision decision) {
        if (decision.action() == Action.FIX) {
            return "";
        }
        SecondOpinion opinion = decision.grounds().secondOpinion();
        boolean declined = decision.action() == Action.DECLINE;
        return TemplateRenderer.render(
                        "replies/grounds.md",
                        Map.of(
                                "declined",
                                declined,
                                "evidence",
                                links(decision.evidence()),
                                "agreed",
                                declined && opinion != null,
                                "counterEvidence",
                                declined || opinion == null ? "" : links(opinion.evidence())))
                .strip();
    }

    private static String links(List<Evidence> evidence) {
        return evidence.stream()
                .map(cited -> "[%s](%s)".formatted(MarkdownSanitizer.code(cited.location()), cited.url()))
                .collect(joining(", "));
    }
}

package io.reviewloop.loop.messages;

import static java.util.stream.Collectors.joining;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.MarkdownSanitizer;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.DescriptionEdit;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.build.LogExcerpt;
import io.reviewloop.workspace.repository.ReplyTemplates;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Renders the reply to a finding. */
public final class ReplyRenderer {

    static final int TEXT_LENGTH = 1500;
    private static final int LOG_LENGTH = 3000;
    private static final int REWORDING_LENGTH = 4000;
    private static final int OFFER_LENGTH = 16_000;
    private static final int REPLY_LENGTH = 20_000;

    private ReplyRenderer() {}

    /** Whatever a repository's template says, the reply ends with our signature and marker. */
    public static String render(Finding finding, StoredLoop stored, RepositorySettings repository) {
        return withSignature(
                renderBody(finding, stored, repository),
                CommentMarkers.Reply.to(finding).inThread());
    }

    /** Renders the reply as it will appear, with a placeholder for a commit that does not exist yet. */
    public static String preview(Finding finding, StoredLoop stored, RepositorySettings repository) {
        if (finding.answer() != null) {
            return "The reply is posted already. The thread is to be resolved.";
        }
        Finding.Fix fix = finding.fix();
        Finding pushed = fix == null || finding.isFixed()
                ? finding
                : finding.withFix(new Finding.Fix(
                        fix.changeId(),
                        fix.complete(),
                        fix.summary(),
                        fix.awaitsPush() ? CommitId.PLACEHOLDER : fix.commit(),
                        fix.rewording() == null ? null : fix.rewording().asApplied(),
                        fix.madeBy(),
                        fix.details()));
        return renderBody(pushed, stored, repository);
    }

    private static String renderBody(Finding finding, StoredLoop stored, RepositorySettings repository) {
        Decision decision = finding.decisionToReport();
        Map<String, Object> values = new ReplyTemplates.Values(
                        MarkdownSanitizer.code(finding.remark().location()),
                        decision.rule(),
                        MarkdownSanitizer.text(decision.rationale(), TEXT_LENGTH),
                        finding.fix() == null
                                ? ""
                                : MarkdownSanitizer.text(finding.fix().summary(), TEXT_LENGTH),
                        Objects.toString(finding.commit(), ""),
                        verification(finding, stored),
                        decision.log() == null || decision.log().isBlank()
                                ? ""
                                : MarkdownSanitizer.block(LogExcerpt.of(decision.log(), LOG_LENGTH)),
                        decision.citesRule(BuiltInRule.HUMAN_THREAD))
                .toMap();
        String name = templateFor(finding, decision);
        String customTemplate = repository.templates().get(name);
        String text = customTemplate == null
                ? TemplateRenderer.render("replies/" + name + ".md", values)
                : MarkdownSanitizer.neutralize(TemplateRenderer.renderSource(customTemplate, values));
        // A repository's template must not be able to pass a person's decision off as a model's.
        String manualDecisionNote = decision.citesRule(BuiltInRule.PERSON)
                ? TemplateRenderer.render(
                        "replies/ruling.md",
                        Map.of(
                                "who",
                                decision.madeByAgent() ? "An agent" : "A person",
                                "instruction",
                                decision.action() == Action.FIX ? values.get("rationale") : ""))
                : "";
        return Stream.of(
                        TextFormat.truncate(text, REPLY_LENGTH),
                        DecisionGroundsRenderer.of(decision),
                        decision.leavesForLater() ? TemplateRenderer.render("replies/later.md", Map.of()) : "",
                        FixDetailsText.of(finding, stored),
                        rewording(finding),
                        offer(decision, OFFER_LENGTH),
                        manualDecisionNote)
                .filter(part -> !part.isEmpty())
                .collect(joining("\n\n"));
    }

    private static String rewording(Finding finding) {
        DescriptionEdit rewording = finding.fix() == null ? null : finding.fix().rewording();
        return rewording == null
                ? ""
                : TemplateRenderer.render(
                        "replies/rewording.md",
                        Map.of(
                                "before",
                                MarkdownSanitizer.text(rewording.passage(), REWORDING_LENGTH),
                                "after",
                                MarkdownSanitizer.text(rewording.replacement(), REWORDING_LENGTH)));
    }

    static String offer(Decision decision, int maxLength) {
        Decision.Offer offer = decision.offer();
        if (offer == null) {
            return "";
        }
        String plain = offer.inPlace() ? "text" : "diff";
        if (offer.text().length() > maxLength) {
            return MarkdownSanitizer.block(plain, TextFormat.truncate(offer.text(), maxLength))
                    + "\n\nThat is only its start. Whoever runs ReviewLoop can get the whole patch from it.";
        }
        return MarkdownSanitizer.verbatim(offer.inPlace() ? "suggestion" : "diff", offer.text())
                .orElseGet(
                        () -> MarkdownSanitizer.block(plain, offer.text())
                                + "\n\nDo not copy that: it has invisible characters, so that no bot takes it for a command. Whoever runs ReviewLoop can get the exact patch from it.");
    }

    public static String renderRejection(SlashCommand command, String why) {
        return withSignature(
                TemplateRenderer.render(
                        "replies/refusal.md",
                        Map.of(
                                "url",
                                command.url(),
                                "author",
                                MarkdownSanitizer.text(command.author(), 100),
                                "why",
                                MarkdownSanitizer.text(why, TEXT_LENGTH))),
                CommentMarkers.refusal(command.id()));
    }

    private static String templateFor(Finding finding, Decision decision) {
        if (decision.citesRule(BuiltInRule.REPEAT)) {
            return "repeat";
        }
        if (finding.isFixed() && finding.commit() == null) {
            return "description";
        }
        if (finding.isPartlyFixed()) {
            return "partial";
        }
        return switch (decision.action()) {
            case FIX -> decision.rule().equals("fix.drift") ? "drift" : "fix";
            case DECLINE -> "decline";
            case ESCALATE -> "escalate";
        };
    }

    static String verification(Finding finding, StoredLoop stored) {
        return stored.changes().stream()
                .filter(candidate -> candidate.includes(finding))
                .findFirst()
                .map(VerificationText::of)
                .orElse("");
    }

    static String withSignature(String text, String marker) {
        return text + "\n\n" + TemplateRenderer.render("signature.md", Map.of()) + "\n\n" + marker;
    }
}

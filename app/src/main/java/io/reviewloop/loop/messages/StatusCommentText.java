package io.reviewloop.loop.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.Spend;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.MarkdownSanitizer;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Severity;
import io.reviewloop.worker.Recap;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.util.DigestUtils;

/** The text of a loop's status comment. {@code digest} changes exactly when the text does. */
public record StatusCommentText(String body, String digest) {
    /** GitHub allows 65,536 characters. */
    private static final int MAX_CHARACTERS = 60_000;

    private static final int MAX_ENTRIES = 200;
    /** A recap is hard to understand without the list of rounds, so the rounds are the last thing to be cut. */
    private static final int MAX_ROUNDS = 180;

    private static final int ENTRY_LENGTH = 300;
    private static final int OFFER_LENGTH = 2000;

    /**
     * What the text depends on besides the loop.
     *
     * @param byRun whether {@code reviewloop run} writes it
     * @param earlierBody the comment as it stands, which is the only record of the answers that the database has lost
     */
    public record Setting(boolean byRun, String earlierBody) {}

    public static StatusCommentText of(
            LoopStatus status, StoredLoop stored, List<Finding> answering, List<String> instructions) {
        return of(status, stored, answering, instructions, new Setting(false, ""));
    }

    /**
     * Shortens the text until it fits into a comment.
     *
     * @param answering the findings without a thread that this text answers for the first time
     * @param instructions the lines to suggest for the reviewer's instructions
     */
    public static StatusCommentText of(
            LoopStatus status, StoredLoop stored, List<Finding> answering, List<String> instructions, Setting setting) {
        // The newest come last, because shortening drops entries from the start.
        List<Finding> answers = Stream.concat(
                        stored.findings(finding -> !finding.remark().hasThread() && finding.answer() != null).stream(),
                        answering.stream())
                .toList();
        String text = render(status, stored, answers, instructions, setting, MAX_ENTRIES, MAX_ENTRIES);
        for (int keep = MAX_ENTRIES / 2; text.length() > MAX_CHARACTERS && keep > 0; keep /= 2) {
            text = render(status, stored, answers, instructions, setting, keep, Math.max(keep, answering.size()));
        }
        String digest = DigestUtils.md5DigestAsHex(text.getBytes(UTF_8));
        return new StatusCommentText(ReplyRenderer.withSignature(text, CommentMarkers.status(digest)), digest);
    }

    private static String render(
            LoopStatus status,
            StoredLoop stored,
            List<Finding> answers,
            List<String> instructions,
            Setting setting,
            int keep,
            int keepAnswers) {
        List<Finding> needsYou = stored.findings(Finding::needsYou);
        List<Finding> later = stored.findings(finding ->
                finding.effectiveDecision().filter(Decision::leavesForLater).isPresent()
                        && !finding.isRepeat()
                        && (finding.answer() != null || answers.contains(finding)));
        List<Round> rounds = stored.rounds();
        int keepRounds = keep > 1 ? MAX_ROUNDS : MAX_ROUNDS / 2;
        Map<String, Object> values = new HashMap<>();
        values.put("headline", headline(status));
        String reason = setting.byRun() ? CauseText.forAuthorOfRun(status) : CauseText.forAuthor(status);
        values.put("reason", MarkdownSanitizer.text(reason, 2000));
        // The missing model is mentioned once: by the reason, or else above the findings.
        values.put(
                "noModel",
                needsYou.stream().anyMatch(finding -> finding.isDecidedByRule(BuiltInRule.NO_MODEL))
                        && !(status.cause() instanceof Cause.NoModel)
                        && !reason.contains(BuiltInRule.NO_MODEL_RATIONALE));
        values.put(
                "logs",
                stored.logsExplaining(status).stream()
                        .map(log -> Map.of("title", log.title(), "block", MarkdownSanitizer.block(log.text())))
                        .toList());
        values.put(
                "unverified",
                TextFormat.list(stored.unverifiedCommits().stream()
                        .map(CommitId::abbreviated)
                        .toList()));
        values.put("hasNeedsYou", !needsYou.isEmpty());
        values.put("needsYou", newest(needsYou, keep, StatusCommentText::escalation));
        values.put("hasLater", !later.isEmpty());
        values.put("later", newest(later, keep, StatusCommentText::leftForLater));
        values.put(
                "instructions", instructions.isEmpty() ? "" : MarkdownSanitizer.block(String.join("\n", instructions)));
        List<Proof.ReproducedDefect> reproduced = stored.reproducedDefects();
        values.put("hasReproduced", !reproduced.isEmpty());
        values.put("reproduced", newest(reproduced, keep, defect -> reproduced(defect, stored)));
        List<ReviewerStatus> reviewers =
                ReviewerStatus.withoutIgnored(stored.loop().reviewers());
        values.put("hasReviewers", ReviewerStatus.hasOthersThanCopilot(reviewers));
        values.put(
                "reviewers", reviewers.stream().map(StatusCommentText::reviewer).toList());
        values.put("hasRounds", !rounds.isEmpty());
        values.put("rounds", newest(rounds, keepRounds, StatusCommentText::round));
        // Only totals of this loop, because the names of models and the spend of other loops are not public.
        values.put(
                "spend", Spend.of(stored.reviews(), stored.spent().modelTotal()).describe());
        values.put("hasAnswers", !answers.isEmpty());
        values.put("answers", newest(answers, keepAnswers, finding -> answer(finding, stored)));
        values.put(
                "recaps",
                newest(
                        stored.recaps(),
                        keep,
                        recap -> recap(
                                recap,
                                recap.equals(stored.recaps().get(stored.recaps().size() - 1)))));
        values.put(
                "shortened",
                answers.size() > keepAnswers
                        || rounds.size() > keepRounds
                        || Stream.of(needsYou, later, reproduced, stored.recaps())
                                .anyMatch(list -> list.size() > keep));
        return withEarlierAnswers(TemplateRenderer.render("status.md", values), answers, setting.earlierBody());
    }

    /** An answer that is known only from its marker keeps its line, which has the reasons. */
    private static String withEarlierAnswers(String text, List<Finding> answers, String earlierBody) {
        String result = text;
        for (Finding finding : answers) {
            if (finding.answer() != null && finding.answer().adopted()) {
                String marker = CommentMarkers.Reply.to(finding)
                        .inStatus(finding.remark().key());
                Optional<String> earlier = lineEndingIn(marker, earlierBody);
                Optional<String> rendered = lineEndingIn(marker, result);
                if (earlier.isPresent() && rendered.isPresent()) {
                    result = result.replace(rendered.get(), earlier.get());
                }
            }
        }
        return result;
    }

    private static Optional<String> lineEndingIn(String marker, String text) {
        return text.lines().filter(line -> line.endsWith(marker)).findFirst();
    }

    private static <T> List<Map<String, Object>> newest(
            List<T> list, int keep, Function<T, Map<String, Object>> values) {
        return list.stream().skip(Math.max(0, list.size() - keep)).map(values).toList();
    }

    private static String headline(LoopStatus status) {
        String state = status.state().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return "%s at round %d%s"
                .formatted(
                        state,
                        status.round(),
                        status.needsYou() == 0 ? "" : ", " + TextFormat.needYou(status.needsYou()));
    }

    private static Map<String, Object> escalation(Finding finding) {
        return Map.of(
                "location",
                MarkdownSanitizer.code(finding.remark().location()),
                "severity",
                severity(finding),
                "why",
                lacksOnlyModel(finding) ? firstLine(finding) : explanation(finding),
                "url",
                finding.remark().url());
    }

    private static Map<String, Object> leftForLater(Finding finding) {
        return Map.of(
                "location",
                MarkdownSanitizer.code(finding.remark().location()),
                "severity",
                severity(finding),
                "said",
                MarkdownSanitizer.text(finding.remark().body(), ENTRY_LENGTH),
                "url",
                finding.remark().url());
    }

    private static String severity(Finding finding) {
        Severity severity = finding.remark().severity();
        return severity == null ? "" : severity.label();
    }

    private static boolean lacksOnlyModel(Finding finding) {
        return finding.effectiveDecision()
                .filter(decision -> decision.rationale().equals(BuiltInRule.NO_MODEL_RATIONALE))
                .isPresent();
    }

    private static String firstLine(Finding finding) {
        return MarkdownSanitizer.text(
                TextFormat.asSentence(
                        finding.remark().body().lines().findFirst().orElse("")),
                ENTRY_LENGTH);
    }

    private static String explanation(Finding finding) {
        Finding.Fix fix = finding.fix();
        boolean useFixSummary = finding.isFixed() && finding.threadState().claim() == null;
        return MarkdownSanitizer.text(
                fix != null && useFixSummary
                        ? fix.summary()
                        : finding.effectiveDecision().map(Decision::rationale).orElse(""),
                // Both arguments must fit.
                finding.isDecidedByRule(BuiltInRule.DISAGREEMENT) ? ReplyRenderer.TEXT_LENGTH : 2 * ENTRY_LENGTH);
    }

    private static Map<String, Object> reproduced(Proof.ReproducedDefect defect, StoredLoop stored) {
        return Map.of(
                "location",
                MarkdownSanitizer.code(
                        stored.finding(defect.findingId()).remark().location()),
                "test",
                MarkdownSanitizer.code(defect.test()),
                "commit",
                defect.commit().value());
    }

    private static Map<String, Object> reviewer(ReviewerStatus reviewer) {
        return Map.of(
                "name",
                reviewer.name(),
                "role",
                reviewer.role().label(),
                "state",
                reviewer.describe(),
                "url",
                requireNonNullElse(reviewer.url(), ""));
    }

    private static Map<String, Object> round(Round round) {
        return Map.of(
                "round",
                round.round(),
                "url",
                round.reviewUrl(),
                "reviewed",
                Objects.toString(round.reviewCommitOid(), ""),
                "effort",
                requireNonNullElse(round.effort(), "").toLowerCase(Locale.ROOT),
                "findings",
                round.findings(),
                "fixed",
                round.fixed(),
                "declined",
                round.declined(),
                "escalated",
                round.escalated(),
                "commit",
                Objects.toString(round.commit(), ""));
    }

    private static Map<String, Object> answer(Finding finding, StoredLoop stored) {
        Map<String, Object> values = new HashMap<>(Map.of(
                "location",
                MarkdownSanitizer.code(finding.remark().location()),
                "round",
                finding.remark().round(),
                "said",
                firstLine(finding),
                "commit",
                Objects.toString(finding.commit(), finding.isFixed() ? "the description" : ""),
                "partial",
                finding.isPartlyFixed(),
                "declined",
                finding.is(Action.DECLINE) && !finding.isAccepted(),
                "escalated",
                finding.is(Action.ESCALATE),
                "why",
                lacksOnlyModel(finding) ? "" : explanation(finding),
                "marker",
                CommentMarkers.Reply.to(finding).inStatus(finding.remark().key()),
                "verification",
                TextFormat.truncate(ReplyRenderer.verification(finding, stored), 3 * ENTRY_LENGTH)));
        values.put("accepted", finding.isAccepted());
        values.put("severity", severity(finding));
        values.put(
                "grounds",
                finding.effectiveDecision().map(DecisionGroundsRenderer::of).orElse(""));
        values.put("details", FixDetailsText.of(finding, stored));
        values.put(
                "offer",
                finding.effectiveDecision()
                        .map(decision -> ReplyRenderer.offer(decision, OFFER_LENGTH))
                        .orElse(""));
        return values;
    }

    private static Map<String, Object> recap(Recap recap, boolean latest) {
        return Map.of(
                "round",
                recap.round(),
                "verdict",
                recap.verdict().name(),
                "overruled",
                recap.wasOverruled(),
                "by",
                Actor.publicName(recap.byAgent()),
                "judgeVerdict",
                recap.judgeVerdict().name(),
                "rationale",
                MarkdownSanitizer.text(recap.rationale(), latest ? 2000 : ENTRY_LENGTH),
                "signals",
                recap.signals().stream()
                        .filter(signal -> latest)
                        .map(signal -> Map.of(
                                "name",
                                signal.name(),
                                "fired",
                                signal.fired(),
                                "evidence",
                                MarkdownSanitizer.text(signal.evidence(), 2 * ENTRY_LENGTH)))
                        .toList());
    }
}

package io.reviewloop.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Action;
import io.reviewloop.model.Actor;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Round;
import io.reviewloop.model.Status;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.springframework.util.DigestUtils;

/** The one comment that a loop keeps on its pull request. {@code digest} changes exactly when the text does. */
public record StatusText(String body, String digest) {
    /** GitHub allows 65,536 characters. */
    private static final int MOST_CHARACTERS = 60_000;

    private static final int MOST_ENTRIES = 200;
    /** A recap is only as good as its list of rounds, so these are the last to be cut. */
    private static final int MOST_ROUNDS = 180;

    private static final int ENTRY_LENGTH = 300;
    private static final int OFFER_LENGTH = 2000;

    /** {@code answering} are the body-only findings that this text answers for the first time. */
    public static StatusText of(Status status, Ledger ledger, List<Finding> answering) {
        // Newest last, as shortening drops from the start.
        List<Finding> answers = Stream.concat(
                        ledger.findings(finding -> !finding.remark().hasThread() && finding.answer() != null).stream(),
                        answering.stream())
                .toList();
        String text = render(status, ledger, answers, MOST_ENTRIES, MOST_ENTRIES);
        for (int keep = MOST_ENTRIES / 2; text.length() > MOST_CHARACTERS && keep > 0; keep /= 2) {
            text = render(status, ledger, answers, keep, Math.max(keep, answering.size()));
        }
        String digest = DigestUtils.md5DigestAsHex(text.getBytes(UTF_8));
        return new StatusText(Replies.signed(text, Markers.status(digest)), digest);
    }

    private static String render(Status status, Ledger ledger, List<Finding> answers, int keep, int keepAnswers) {
        List<Finding> needsYou = ledger.findings(Finding::needsYou);
        List<Round> rounds = ledger.rounds();
        int keepRounds = keep > 1 ? MOST_ROUNDS : MOST_ROUNDS / 2;
        Map<String, Object> values = new HashMap<>();
        values.put("headline", headline(status));
        values.put("reason", Inert.text(status.reason(), 2000));
        values.put(
                "logs",
                ledger.logsBehind(status).stream()
                        .map(log -> Map.of("title", log.title(), "block", Inert.block(log.text())))
                        .toList());
        values.put(
                "unverified",
                Prose.list(ledger.unverifiedCommits().stream()
                        .map(CommitId::abbreviated)
                        .toList()));
        values.put("hasNeedsYou", !needsYou.isEmpty());
        values.put("needsYou", newest(needsYou, keep, StatusText::escalation));
        values.put("hasRounds", !rounds.isEmpty());
        values.put("rounds", newest(rounds, keepRounds, StatusText::round));
        values.put("hasAnswers", !answers.isEmpty());
        values.put("answers", newest(answers, keepAnswers, finding -> answer(finding, ledger)));
        values.put(
                "recaps",
                newest(
                        ledger.recaps(),
                        keep,
                        recap -> recap(
                                recap,
                                recap.equals(ledger.recaps().get(ledger.recaps().size() - 1)))));
        values.put(
                "shortened",
                answers.size() > keepAnswers
                        || rounds.size() > keepRounds
                        || Stream.of(needsYou, ledger.recaps()).anyMatch(list -> list.size() > keep));
        return Templates.render("status.md", values);
    }

    private static <T> List<Map<String, Object>> newest(
            List<T> list, int keep, Function<T, Map<String, Object>> values) {
        return list.stream().skip(Math.max(0, list.size() - keep)).map(values).toList();
    }

    private static String headline(Status status) {
        String state = status.state().name().toLowerCase(Locale.ROOT).replace('_', ' ');
        return "%s at round %d%s"
                .formatted(
                        state, status.round(), status.needsYou() == 0 ? "" : ", " + Prose.needYou(status.needsYou()));
    }

    private static Map<String, Object> escalation(Finding finding) {
        return Map.of(
                "location",
                Inert.code(finding.remark().location()),
                "why",
                why(finding),
                "url",
                finding.remark().url());
    }

    private static String why(Finding finding) {
        Finding.Fix fix = finding.fix();
        boolean fixSaysIt = finding.isFixed() && finding.standing().claim() == null;
        return Inert.text(
                fix != null && fixSaysIt
                        ? fix.summary()
                        : finding.verdict().map(Decision::rationale).orElse(""),
                2 * ENTRY_LENGTH);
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

    private static Map<String, Object> answer(Finding finding, Ledger ledger) {
        Map<String, Object> values = new HashMap<>(Map.of(
                "location",
                Inert.code(finding.remark().location()),
                "round",
                finding.remark().round(),
                "said",
                Inert.text(
                        Prose.sentence(
                                finding.remark().body().lines().findFirst().orElse("")),
                        ENTRY_LENGTH),
                "commit",
                Objects.toString(finding.commit(), finding.isFixed() ? "the description" : ""),
                "partial",
                finding.isPartlyFixed(),
                "declined",
                finding.is(Action.DECLINE) && !finding.isAccepted(),
                "escalated",
                finding.is(Action.ESCALATE),
                "why",
                why(finding),
                "marker",
                Markers.Reply.to(finding).inStatus(finding.remark().key()),
                "verification",
                Prose.clip(Replies.verification(finding, ledger), 3 * ENTRY_LENGTH)));
        values.put("accepted", finding.isAccepted());
        values.put(
                "offer",
                finding.verdict()
                        .map(decision -> Replies.offer(decision, OFFER_LENGTH))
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
                Actor.inPublic(recap.byAgent()),
                "judgeVerdict",
                recap.judgeVerdict().name(),
                "rationale",
                Inert.text(recap.rationale(), latest ? 2000 : ENTRY_LENGTH),
                "signals",
                recap.signals().stream()
                        .filter(signal -> latest)
                        .map(signal -> Map.of(
                                "name",
                                signal.name(),
                                "fired",
                                signal.fired(),
                                "evidence",
                                Inert.text(signal.evidence(), 2 * ENTRY_LENGTH)))
                        .toList());
    }
}

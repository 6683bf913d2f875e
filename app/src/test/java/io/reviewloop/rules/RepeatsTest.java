package io.reviewloop.rules;

import static io.reviewloop.rules.Earlier.answered;
import static io.reviewloop.rules.Earlier.hunk;
import static io.reviewloop.rules.Earlier.ledger;
import static io.reviewloop.rules.Earlier.pushed;
import static io.reviewloop.rules.Earlier.raised;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.Action;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Step;
import io.reviewloop.testing.Samples;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatsTest {
    private static final String NULL = "`fare` may be null here.";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `age < limit` should be `<=`. | `age > limit` should be `>=`.
            `fare` may be null here. | `route` may be null here.
            `fare` may be null here. | Possible NullPointerException: `this.fare` is nullable.
            The magic number 30 should be a constant. | 30 is hard-coded; use a constant.
            """)
    void otherWordsAreForTheJudgeWhoIsShownTheEarlierFinding(String earlier, String later) {
        Finding declined = answered(raised(1, 1, "a.txt", 10, earlier), "decline.style");
        Ledger ledger = ledger(2, List.of(declined));
        Finding finding = raised(2, 2, "a.txt", 10, later);

        assertThat(Repeats.recall(finding, ledger, (one, other) -> Optional.empty(), any -> ""))
                .isEmpty();
        assertThat(Repeats.candidates(finding, ledger)).containsExactly(declined);
    }

    @Test
    void theJudgeIsShownTheFiveLikeliestAndNothingUnrelated() {
        List<Finding> earlier = new ArrayList<>(List.of(
                answered(raised(1, 1, "a.txt", 12, "A typo."), "decline.style"),
                answered(raised(2, 1, "old-name.txt", 10, NULL), "decline.style"),
                answered(raised(3, 1, "b.txt", 10, "The socket leaks."), "decline.style")));
        Finding finding = raised(20, 2, "a.txt", 10, NULL);
        assertThat(Repeats.candidates(finding, ledger(2, earlier)))
                .extracting(Finding::id)
                .containsExactly(2L, 1L);

        IntStream.range(4, 10)
                .forEach(id -> earlier.add(answered(raised(id, 1, "a.txt", 100 * id, "A nit."), "decline.style")));

        assertThat(Repeats.candidates(finding, ledger(2, earlier)))
                .extracting(Finding::id)
                .containsExactly(2L, 1L, 9L, 8L, 7L);
    }

    @ParameterizedTest
    @CsvSource({"1, true", "3, false", "2, false", ", false"})
    void theJudgeCanNameOnlyAFindingThatItWasShown(Long repeatOf, boolean repeated) {
        var said = new Judgement(2, new Decision(Action.FIX, "fix.defect", "It is."), repeatOf);

        assertThat(Triage.repeated(
                                raised(2, 2, "a.txt", 1, NULL), List.of(said), List.of(raised(1, 1, "a.txt", 1, NULL)))
                        .isPresent())
                .isEqualTo(repeated);
    }

    @Test
    void aFindingInABodyMayRepeatAThreadOfItsOwnReviewButNotTheOtherWayRound() {
        var given = new Given()
                .unseenReview(Samples.reviewBody("31-c-vote-tagged-findings.md"), Given.NOON)
                .thread("src/upload.py", 7, false)
                .observed();
        Ledger ledger = given.after(Duration.ZERO).ledger();
        Finding inTable = ledger.finding(2);
        Finding thread = ledger.finding(3);

        assertThat(Repeats.candidates(inTable, ledger)).containsExactly(thread);
        assertThat(Repeats.candidates(thread, ledger)).isEmpty();
        assertThat(Repeats.asRepeatOf(thread, inTable, ledger)
                        .orElseThrow()
                        .decision()
                        .rule())
                .isEqualTo("rail.duplicate");
    }

    @Test
    void adviceThatComesBackStaysOneItem() {
        String advice = "34-e-closer-look-advice.md";
        var given = new Given()
                .review(advice)
                .answered(Rail.ADVICE.escalate("Advice."))
                .review(advice);
        Ledger ledger = given.after(Duration.ZERO).ledger();

        given.answered(Repeats.recall(ledger.finding(1), ledger, (one, other) -> Optional.empty(), any -> "")
                .orElseThrow()
                .decision());

        assertThat(((Step.Converge) given.decide()).proof().escalated()).containsExactly(0L);
    }

    @ParameterizedTest
    @CsvSource({
        "decline.style, a.txt, 10, DECLINE rail.repeat",
        "decline.style, a.txt, 11, new",
        "decline.style, a.txt, , new",
        "decline.style, b.txt, 10, new",
        "escalate.design, a.txt, 10, ESCALATE rail.repeat",
        "fix.defect, a.txt, 10, FIX rail.fix-failed",
        "fix.defect, a.txt, 12, new",
        "rail.fix-failed, a.txt, 10, ESCALATE rail.fix-failed"
    })
    void theSameTextInTheSamePlaceFollowsTheEarlierDecision(String rule, String path, Integer line, String expected) {
        Ledger ledger = ledger(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), rule)), pushed(1));

        assertThat(Repeats.recall(
                                raised(2, 2, path, line, NULL), ledger, (earlier, later) -> Optional.empty(), any -> "")
                        .map(known -> known.decision().action() + " "
                                + known.decision().rule())
                        .orElse("new"))
                .isEqualTo(expected);
    }

    @Test
    void itsPlaceIsFollowedThroughARenameAndInsertedLines() {
        Ledger ledger = ledger(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), "decline.style")));
        var move = new FileDiff("a.txt", "z.txt", "1", "2", List.of(hunk(1, "", "x\n".repeat(50))));

        assertThat(Repeats.recall(
                        raised(2, 2, "z.txt", 60, NULL), ledger, (earlier, later) -> Optional.of(move), any -> ""))
                .isPresent();
        assertThat(Repeats.recall(
                        raised(2, 2, "z.txt", 10, NULL), ledger, (earlier, later) -> Optional.of(move), any -> ""))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''            | ''                        | true
            It can crash. | ''                        | true
            It can crash. | It can  crash.            | true
            ''            | `fare` may be null here.  | true
            ''            | It can crash.             | false
            It can crash. | It also leaks the socket. | false
            """)
    void aRepeatIsForTheJudgeIfTheOverviewSaysSomethingNew(String before, String now, boolean recalled) {
        Ledger ledger = ledger(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), "decline.style")));

        assertThat(Repeats.recall(
                                raised(2, 2, "a.txt", 10, NULL),
                                ledger,
                                (earlier, later) -> Optional.empty(),
                                finding -> finding.id() == 1 ? before : now)
                        .isPresent())
                .isEqualTo(recalled);
    }
}

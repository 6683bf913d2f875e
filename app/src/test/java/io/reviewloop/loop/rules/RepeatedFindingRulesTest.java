package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.EarlierRoundFixtures.answered;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.hunk;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.pushed;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.raised;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.stored;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.review.Action;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.testing.SampleData;
import io.reviewloop.workspace.FileDiff;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatedFindingRulesTest {
    private static final String NULL = "`fare` may be null here.";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `age < limit` should be `<=`. | `age > limit` should be `>=`.
            `fare` may be null here. | `route` may be null here.
            `fare` may be null here. | Possible NullPointerException: `this.fare` is nullable.
            The magic number 30 should be a constant. | 30 is hard-coded; use a constant.
            """)
    void aDifferentlyWordedFindingGoesToTheJudgeWithTheEarlierOne(String earlier, String later) {
        Finding declined = answered(raised(1, 1, "a.txt", 10, earlier), "decline.style");
        StoredLoop stored = stored(2, List.of(declined));
        Finding finding = raised(2, 2, "a.txt", 10, later);

        assertThat(RepeatedFindingRules.decideExactRepeat(finding, stored, (one, other) -> Optional.empty(), any -> ""))
                .isEmpty();
        assertThat(RepeatedFindingRules.candidates(finding, stored)).containsExactly(declined);
    }

    @Test
    void theJudgeIsShownTheFiveLikeliestAndNothingUnrelated() {
        List<Finding> earlier = new ArrayList<>(List.of(
                answered(raised(1, 1, "a.txt", 12, "A typo."), "decline.style"),
                answered(raised(2, 1, "old-name.txt", 10, NULL), "decline.style"),
                answered(raised(3, 1, "b.txt", 10, "The socket leaks."), "decline.style")));
        Finding finding = raised(20, 2, "a.txt", 10, NULL);
        assertThat(RepeatedFindingRules.candidates(finding, stored(2, earlier)))
                .extracting(Finding::id)
                .containsExactly(2L, 1L);

        IntStream.range(4, 10)
                .forEach(id -> earlier.add(answered(raised(id, 1, "a.txt", 100 * id, "A nit."), "decline.style")));

        assertThat(RepeatedFindingRules.candidates(finding, stored(2, earlier)))
                .extracting(Finding::id)
                .containsExactly(2L, 1L, 9L, 8L, 7L);
    }

    @ParameterizedTest
    @CsvSource({"1, true", "3, false", "2, false", ", false"})
    void theJudgeCanNameOnlyAFindingThatItWasShown(Long repeatOf, boolean repeated) {
        var said = new JudgeAnswer(2, new Decision(Action.FIX, "fix.defect", "It is."), repeatOf);

        assertThat(WorkerAnswerValidator.findRepeated(
                                raised(2, 2, "a.txt", 1, NULL), List.of(said), List.of(raised(1, 1, "a.txt", 1, NULL)))
                        .isPresent())
                .isEqualTo(repeated);
    }

    @Test
    void aFindingInABodyMayRepeatAThreadOfItsOwnReviewButNotTheOtherWayRound() {
        var given = new Given()
                .unseenReview(SampleData.reviewBody("31-c-vote-tagged-findings.md"), Given.NOON)
                .thread("src/upload.py", 7, false)
                .observed();
        StoredLoop stored = given.inputAfter(Duration.ZERO).stored();
        Finding inTable = stored.finding(2);
        Finding thread = stored.finding(3);

        assertThat(RepeatedFindingRules.candidates(inTable, stored)).containsExactly(thread);
        assertThat(RepeatedFindingRules.candidates(thread, stored)).isEmpty();
        assertThat(RepeatedFindingRules.asRepeatOf(thread, inTable, stored)
                        .orElseThrow()
                        .decision()
                        .rule())
                .isEqualTo("rail.duplicate");
    }

    @Test
    void repeatedAdviceStaysOneEscalation() {
        String advice = "34-e-closer-look-advice.md";
        var given = new Given()
                .review(advice)
                .answered(BuiltInRule.ADVICE.escalate("Advice."))
                .review(advice);
        StoredLoop stored = given.inputAfter(Duration.ZERO).stored();

        given.answered(RepeatedFindingRules.decideExactRepeat(
                        stored.finding(1), stored, (one, other) -> Optional.empty(), any -> "")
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
        StoredLoop stored = stored(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), rule)), pushed(1));

        assertThat(RepeatedFindingRules.decideExactRepeat(
                                raised(2, 2, path, line, NULL), stored, (earlier, later) -> Optional.empty(), any -> "")
                        .map(known -> known.decision().action() + " "
                                + known.decision().rule())
                        .orElse("new"))
                .isEqualTo(expected);
    }

    @Test
    void aFindingsLocationIsTrackedThroughARenameAndInsertedLines() {
        StoredLoop stored = stored(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), "decline.style")));
        var move = new FileDiff("a.txt", "z.txt", "1", "2", List.of(hunk(1, "", "x\n".repeat(50))));

        assertThat(RepeatedFindingRules.decideExactRepeat(
                        raised(2, 2, "z.txt", 60, NULL), stored, (earlier, later) -> Optional.of(move), any -> ""))
                .isPresent();
        assertThat(RepeatedFindingRules.decideExactRepeat(
                        raised(2, 2, "z.txt", 10, NULL), stored, (earlier, later) -> Optional.of(move), any -> ""))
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
        StoredLoop stored = stored(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), "decline.style")));

        assertThat(RepeatedFindingRules.decideExactRepeat(
                                raised(2, 2, "a.txt", 10, NULL),
                                stored,
                                (earlier, later) -> Optional.empty(),
                                finding -> finding.id() == 1 ? before : now)
                        .isPresent())
                .isEqualTo(recalled);
    }
}

package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

/** Tests edge cases of {@code decide} that a scenario test cannot time exactly, or would take long to reach. */
class RulesTest {
    private static final String CLEAN = "18-e-clean.md";
    private static final CommitId OTHER_HEAD = new CommitId("b".repeat(40));

    static Stream<Arguments> samples() {
        return JsonMapper.shared()
                .readTree(SampleData.reviewBody("expected.json"))
                .valueStream()
                .map(entry -> Arguments.of(
                        entry.path("file").asString(), entry.path("clean").asBoolean()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("samples")
    void onlyACleanBodyConverges(String sample, boolean clean) {
        assertThat(new Given().review(sample).decide() instanceof Step.Converge).isEqualTo(clean);
    }

    @Test
    void aReviewThatAForcePushRepointedIsNoProof() {
        assertThat(new Given().review(CLEAN, OTHER_HEAD, 0).decide()).isInstanceOf(Step.RequestReview.class);
    }

    @Test
    void aCleanReviewIsNoProofWhileAnotherIsPending() {
        assertThat(new Given().review(CLEAN).reviewPending().decide()).isNotInstanceOf(Step.Converge.class);
    }

    @Test
    void earlierThreadsExplainACountOnlyInTheFormatsThatIncludeThem() {
        assertThat(new Given()
                        .review("19-e-inline-code-block-says-clean.md", Given.HEAD, 2)
                        .decide())
                .isInstanceOf(Step.Converge.class);
        assertThat(new Given()
                        .review("19-e-inline-code-block-says-clean.md", Given.HEAD, 1)
                        .decide())
                .isInstanceOf(Step.HandOff.class);
        assertThat(new Given()
                        .review("08-b-inline-some-files.md", Given.HEAD, 2)
                        .decide())
                .isInstanceOf(Step.HandOff.class);
    }

    @ParameterizedTest
    @CsvSource({
        "9, 0, false",
        "10, 0, true",
        "11, 0, true",
        "10, 10, false",
        "19, 11, false",
        "20, 11, true",
        "23, 0, true",
        "29, 23, false",
        "30, 23, true"
    })
    void aRecapIsDueAtEveryMultipleOfTenThatNoRecapCovers(int rounds, int lastRecap, boolean due) {
        var given = new Given().roundsOfOlderHeads(rounds);

        Step step = (lastRecap == 0 ? given : given.recapAt(lastRecap)).decide();

        assertThat(step).isInstanceOf(due ? Step.RunRecap.class : Step.RequestReview.class);
    }

    @Test
    void aQuotaNoticeDiscountsOnlyTheRequestThatItAnswers() {
        String notice = samples()
                .map(sample -> (String) sample.get()[0])
                .filter(name -> name.contains("quota"))
                .findFirst()
                .orElseThrow();
        var given = new Given().requestTaken().requestTaken().review(notice);

        assertThat(ReviewRequestRules.countInThisRun(given.inputAfter(Duration.ZERO)))
                .isEqualTo(1);
    }

    @Test
    void aCleanTenthReviewNeedsNoRecap() {
        assertThat(new Given().roundsOfOlderHeads(9).review(CLEAN).decide()).isInstanceOf(Step.Converge.class);
    }

    @Test
    void nothingIsWrittenUntilAnUnansweredWriteHasHadTimeToShow() {
        var given = new Given().unansweredWrite();

        assertThat(given.decideAfter(Duration.ofSeconds(19)))
                .isInstanceOfSatisfying(
                        Step.Wait.class, wait -> assertThat(wait.until()).isEqualTo(Given.NOON.plusSeconds(20)));
        assertThat(given.decideAfter(Duration.ofSeconds(20))).isInstanceOf(Step.RequestReview.class);
    }

    @Test
    void anErrorNoticeIsRetriedAfterABackOffThatGrows() {
        var given = new Given()
                .review("21-fail-error.md")
                .review("21-fail-error.md")
                .review("21-fail-error.md");

        assertThat(given.decideAfter(Duration.ofSeconds(19))).isInstanceOf(Step.Wait.class);
        assertThat(given.decideAfter(Duration.ofSeconds(20))).isInstanceOf(Step.RequestReview.class);
    }

    @Test
    void aBranchThatStaysWhereItWasBeforeOurPushIsWaitedForAndThenInspected() {
        var given = new Given().review(CLEAN).change(Change.State.PUSHED, Given.HEAD);

        assertThat(given.decide()).isInstanceOf(Step.Wait.class);
        assertThat(given.decideAfter(Duration.ofMinutes(3))).isInstanceOf(Step.InspectFixes.class);
    }

    @ParameterizedTest
    @CsvSource({"3, true", "4, false"})
    void aPatchIsReappliedToAMovingHeadAtMostThreeTimes(int discarded, boolean follows) {
        var given = new Given().roundsOfOlderHeads(1);
        IntStream.range(0, discarded).forEach(time -> given.change(Change.State.DISCARDED, OTHER_HEAD));

        assertThat(given.change(Change.State.PREPARED, OTHER_HEAD).decide())
                .isInstanceOf(follows ? Step.ReapplyChange.class : Step.HandOff.class);
    }

    @Test
    void aSingleIterationNeitherRunsTwiceNorCallsAnUnreadableReviewDone() {
        assertThat(new Given()
                        .singleIteration()
                        .change(Change.State.PUSHED, OTHER_HEAD)
                        .review("20-e-several-missed.md")
                        .decide())
                .isInstanceOf(Step.HandOff.class);
        assertThat(new Given().singleIteration().review("29-empty.md").decide()).isInstanceOf(Step.HandOff.class);
    }

    @ParameterizedTest
    @CsvSource({"-1,", "0,", "1, 1.5"})
    void aReviewInTheFirstSnapshotCountsAsSpendIfItCameAfterTheRunStarted(int seconds, Double dollars) {
        var given = new Given().unseenReview(SampleData.reviewBody("18-e-clean.md"), Given.NOON.plusSeconds(seconds));

        assertThat(given.observeAfter(Duration.ofSeconds(5)))
                .filteredOn(ReviewEvent.NewReview.class::isInstance)
                .singleElement()
                .extracting(seen -> ((ReviewEvent.NewReview) seen).dollars())
                .isEqualTo(dollars);
    }

    @Test
    void copilotsOwnCheckIsRecordedButSaysNothingAboutTheCode() {
        Step step = new Given()
                .review(CLEAN)
                .checks(SampleData.checkRuns("copilot-pull-request-reviewer FAILED"))
                .decide();

        assertThat(((Step.Converge) step).proof().checks().items()).hasSize(1);
        assertThat(((Cause.Converged) step.cause()).checks().failed()).isEmpty();
    }
}

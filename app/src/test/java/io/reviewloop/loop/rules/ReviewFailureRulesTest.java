package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Step;
import io.reviewloop.loop.messages.CauseText;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests when a loop asks again for a review that failed or never came, and what it says when it gives up. */
class ReviewFailureRulesTest {
    @ParameterizedTest
    @CsvSource({
        "27-fail-diff-limits.md, too large",
        "28-fail-too-many-files.md, maximum number of files (300)",
        "23-fail-no-user-to-bill.md, Set up Copilot billing",
        "25-fail-ineligible.md, access to Copilot code review",
        "26-fail-no-files-curly.md, skips some kinds of files"
    })
    void aLastingFailureIsNoRoundAndHandsOffWithItsCause(String notice, String cause) {
        var given = new Given().requestTaken().review(notice);

        assertThat(handOffReason(given.decideAfter(Duration.ofDays(1)))).contains(cause);
        assertThat(given.inputAfter(Duration.ZERO).stored().round()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"21-fail-error.md", "35-fail-unavailable.md"})
    void errorNoticesAreRetriedUntilTheFifth(String notice) {
        var given = new Given();
        for (int notices = 1; notices < 5; notices++) {
            given.requestTaken().review(notice);
            assertThat(given.decideAfter(Duration.ofHours(1))).isInstanceOf(Step.RequestReview.class);
        }

        given.requestTaken().review(notice);

        assertThat(handOffReason(given.decideAfter(Duration.ofHours(1)))).contains("5 times in a row");
        assertThat(given.inputAfter(Duration.ZERO).stored().round()).isZero();
    }

    /** GitHub does not list the reviewer as requested in any of these rows. */
    @ParameterizedTest
    @CsvSource({"1, 19, Wait", "1, 21, RequestReview", "2, 19, Wait", "2, 21, HandOff"})
    void aReviewThatNeverComesIsRequestedOnceMore(int requests, int minutes, String step) {
        var given = new Given();
        IntStream.range(0, requests).forEach(request -> given.requestTaken());

        assertThat(given.decideAfter(Duration.ofMinutes(minutes)).getClass().getSimpleName())
                .isEqualTo(step);
    }

    @Test
    void aLateReviewStillCountsAfterTheHandOff() {
        var given = new Given().requestTaken().requestTaken();
        Duration late = Duration.ofMinutes(21);
        assertThat(handOffReason(given.decideAfter(late))).contains("asked twice", "20 minutes", "Push a real change");

        assertThat(given.resumed().review("18-e-clean.md").decideAfter(late)).isInstanceOf(Step.Converge.class);
    }

    @Test
    void aReviewThatCountsMoreFindingsThanAreVisibleIsNotClean() {
        var given = new Given().requestTaken().review("19-e-inline-code-block-says-clean.md");

        assertThat(handOffReason(given.decide())).contains("2 findings that ReviewLoop cannot see");
    }

    private static String handOffReason(Step step) {
        assertThat(step).isInstanceOf(Step.HandOff.class);
        return CauseText.forOperator(step.cause());
    }
}

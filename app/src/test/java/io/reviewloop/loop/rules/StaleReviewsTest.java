package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.PullRequestTimeline;
import io.reviewloop.loop.Step;
import io.reviewloop.testing.SampleData;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A review that GitHub shows at the head is a proof only for the diff that was actually reviewed. */
class StaleReviewsTest {
    private static final String CLEAN = SampleData.reviewBody("18-e-clean.md");

    /** Event times are in minutes after the review was submitted. A review may take 20 minutes. */
    @ParameterizedTest
    @CsvSource({", , true", "5, , false", "0, , false", "-1, , true", ", 5, false", ", -19, false", ", -21, true"})
    void aReviewFromBeforeRegistrationIsNoProofAfterAForcePushOrAChangeOfBase(
            Integer forcePush, Integer baseChange, boolean proof) {
        var given = new Given()
                .unseenReview(CLEAN, Given.NOON)
                .timeline(new PullRequestTimeline(at(forcePush), at(baseChange)));

        assertThat(given.observed().decide()).isInstanceOf(proof ? Step.Converge.class : Step.RequestReview.class);
    }

    /** ReviewLoop requested the review at minute 0, and it arrived at minute 3. */
    @ParameterizedTest
    @CsvSource({", -1, true", ", 1, false", ", 4, false", "3, , true"})
    void aReviewThatWeAskedForIsOfTheDiffAtOurRequest(Integer forcePush, Integer baseChange, boolean proof) {
        var given = new Given()
                .requestTaken()
                .unseenReview(CLEAN, at(3))
                .timeline(new PullRequestTimeline(at(forcePush), at(baseChange)));

        assertThat(given.observed().decide()).isInstanceOf(proof ? Step.Converge.class : Step.RequestReview.class);
    }

    @ParameterizedTest
    @CsvSource({", , true", "5, , false", ", 5, false"})
    void aNoticeThatTheDiffIsTooLargeHoldsOnlyForThatDiff(Integer forcePush, Integer baseChange, boolean holds) {
        var given = new Given()
                .unseenReview(SampleData.reviewBody("28-fail-too-many-files.md"), Given.NOON)
                .timeline(new PullRequestTimeline(at(forcePush), at(baseChange)));

        assertThat(given.observed().decide()).isInstanceOf(holds ? Step.HandOff.class : Step.RequestReview.class);
    }

    private static Instant at(Integer minute) {
        return minute == null ? null : Given.NOON.plusSeconds(60L * minute);
    }
}

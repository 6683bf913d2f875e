package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.Given.HEAD;
import static io.reviewloop.loop.rules.Given.NOON;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.Step;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CarriedStateRulesTest {
    private static final Step REQUEST = new Step.RequestReview(null, 1, "Asking.");

    private static CarriedState earlier(
            int pushes, CarriedState.PendingRequest request, CarriedState.UncheckedPush push) {
        return new CarriedState(
                true,
                LoopState.ACTIVE,
                "",
                HEAD,
                0,
                NOON,
                new CarriedState.Used(0, pushes, 0, 0, 0),
                ModelUsage.NONE,
                List.of(),
                request,
                push,
                null);
    }

    private static String causeInsteadOf(Step step, CarriedState earlier, Given given, int minutes) {
        RuleInput input = given.inputAfter(Duration.ofMinutes(minutes));
        return CarriedStateRules.insteadOf(step, earlier, input.snapshot(), input.stored(), input.policy(), input.now())
                .cause()
                .wireName();
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            # The check "build", a check that failed before the push, minutes since, cause
            PASSED,  lint,  1,  working
            FAILED,  lint,  1,  checks_fail_after_earlier_run
            FAILED,  build, 1,  working
            PENDING, lint,  1,  checks_pending
            NONE,    lint,  1,  checks_pending
            PENDING, lint,  61, checks_timed_out
            UNKNOWN, lint,  1,  working
            """)
    void aRunWaitsForTheChecksOfAnEarlierRunsPush(Checks.State build, String failedBefore, int minutes, String cause) {
        var push = new CarriedState.UncheckedPush(HEAD, NOON, failedBefore.equals("lint"), List.of(failedBefore));

        assertThat(causeInsteadOf(REQUEST, earlier(1, null, push), new Given().checks(build), minutes))
                .isEqualTo(cause);
    }

    @ParameterizedTest
    @CsvSource({"19, review_pending", "21, working"})
    void aRunWaitsForAnEarlierRunsReviewUntilItsTimeout(int minutes, String cause) {
        CarriedState earlier = earlier(0, new CarriedState.PendingRequest(HEAD, NOON), null);

        assertThat(causeInsteadOf(REQUEST, earlier, new Given(), minutes)).isEqualTo(cause);
    }

    /** A ruleset reviews every push, and every push starts another run. */
    @Test
    void runsThatEachPushOnceStillReachTheRoundLimit() {
        int max = new Given().inputAfter(Duration.ZERO).limits().maxRounds();
        Step triage = new Step.Triage(List.of(), "Judging.");

        assertThat(causeInsteadOf(triage, earlier(max, null, null), new Given(), 0))
                .isEqualTo("working");
        assertThat(causeInsteadOf(triage, earlier(max + 1, null, null), new Given(), 0))
                .isEqualTo("round_limit");
    }

    @Test
    void everyReviewCountsIfOurCommentCarriesNoState() {
        Snapshot untouched =
                new Given().roundsOfOlderHeads(3).inputAfter(Duration.ZERO).snapshot();
        Snapshot released = new Given()
                .roundsOfOlderHeads(3)
                .statusComment("0")
                .inputAfter(Duration.ZERO)
                .snapshot();

        assertThat(CarriedStateRules.estimate(untouched, NOON).used()).isEqualTo(CarriedState.Used.NONE);
        assertThat(CarriedStateRules.estimate(released, NOON).used().rounds()).isEqualTo(3);
        assertThat(CarriedStateRules.estimate(released, NOON).used().reviewDollars())
                .isPositive();
    }
}

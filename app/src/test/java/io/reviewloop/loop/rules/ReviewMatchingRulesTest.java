package io.reviewloop.loop.rules;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.PullRequestTimeline;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewRequest.Outcome;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The head is commit {@code a}. Times are minutes after noon, and a review may take 20 minutes. */
class ReviewMatchingRulesTest {
    private static final String CLEAN = SampleData.reviewBody("18-e-clean.md");
    private static final String QUOTA_NOTICE = SampleData.reviewBody("22-fail-quota-limit.md");

    /** A request is "outcome commit minute", and a review is "commit minute". */
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
        the usual case                    | TAKEN a 0                  | a 3        |    | 0   | Converge
        a repeated request                | TAKEN a 0, TAKEN a 21      | a 23       |    | 0 0 | Converge
        a lost response                   | UNKNOWN a 0                | a 3        |    | 0   | Converge
        the head moved during the review  | TAKEN b 0                  | a 3        |    | 0   | RequestReview
        a review of the earlier head      | TAKEN b 0                  | b 3        |    | 0   | RequestReview
        a time-out, then a push's review  | TAKEN b 0                  | a 23       |    | 0   | Converge
        a late review of an earlier head  | TAKEN b 0, TAKEN a 21      | b 23       |    | 0 - | Wait
        and then the head's own review    | TAKEN b 0, TAKEN a 21      | b 23, a 24 |    | 0 1 | Converge
        the earlier review never comes    | TAKEN b 0, TAKEN a 21      | a 23       |    | 0 0 | Converge
        a conflict with that late review  | TAKEN b 0, BY_OTHERS a 21  | b 23       |    | 0 0 | RequestReview
        others asked before the last push | BY_OTHERS a 0              | b 3        |    | 0   | RequestReview
        we noticed their request late     | BY_OTHERS a 5              | a 3        |    | 0   | Converge
        a review from before the request  | TAKEN a 21                 | a 19       |    | -   | Wait
        GitHub's clock is behind ours     | TAKEN a 21                 | a 20       |    | 0   | Converge
        re-pointed by a force-push        | TAKEN b 0                  | a 3        | 5  | 0   | RequestReview
        re-pointed, and shown late        | TAKEN b 0, TAKEN a 21      | a 18       | 19 | 0 - | Wait
        re-pointed at an earlier request  | TAKEN a 0, TAKEN b 21      | a 23       | 24 | 0 0 | RequestReview
        """)
    void aReviewAnswersRequestsByHeadAndTime(
            String name, String requests, String reviews, Integer forcePush, String answeredBy, String step) {
        var given = new Given().timeline(new PullRequestTimeline(forcePush == null ? null : at(forcePush), null));
        for (String request : requests.split(", ", -1)) {
            String[] parts = request.split(" ", -1);
            given.request(Outcome.valueOf(parts[0]), commit(parts[1]), at(Integer.parseInt(parts[2])));
        }
        for (String review : reviews.split(", ", -1)) {
            given.unseenReview(CLEAN, at(Integer.parseInt(review.substring(2))), commit(review.substring(0, 1)));
        }

        assertThat(answers(given.observed())).isEqualTo(answeredBy);
        assertThat(given.decideAfter(Duration.ofMinutes(25)).getClass().getSimpleName())
                .isEqualTo(step);
    }

    @Test
    void aNoticeAboutAnEarlierHeadLeavesTheLaterRequestOpenAndCounted() {
        var given = new Given()
                .request(Outcome.TAKEN, commit("b"), at(0))
                .request(Outcome.TAKEN, Given.HEAD, at(21))
                .unseenReview(QUOTA_NOTICE, at(22), commit("b"))
                .observed();

        assertThat(given.decideAfter(Duration.ofMinutes(25)).cause()).isInstanceOf(Cause.ReviewPending.class);
        assertThat(ReviewRequestRules.countInThisRun(given.inputAfter(Duration.ZERO)))
                .isEqualTo(1);
    }

    @Test
    void aDeletedReviewNeitherReopensItsRequestNorHidesTheNextReview() {
        var given =
                new Given().requestTaken().unseenReview(CLEAN, at(3)).observed().latestReviewDeleted();
        assertThat(given.decide()).isInstanceOf(Step.RequestReview.class);

        given.request(Outcome.TAKEN, Given.HEAD, at(4)).unseenReview(CLEAN, at(6));

        assertThat(given.inputAfter(Duration.ZERO).hasNewReview()).isTrue();
        assertThat(answers(given.observed())).isEqualTo("0 1");
        assertThat(given.decide()).isInstanceOf(Step.Converge.class);
    }

    @Test
    void eachRequestFromBeforeAChangeOfBaseMakesOneReviewStale() {
        var given = new Given()
                .requestTaken()
                .request(Outcome.TAKEN, Given.HEAD, at(21))
                .baseWas("develop")
                .observed();

        for (int minute : List.of(45, 50)) {
            given.unseenReview(CLEAN, at(minute)).observed();
            assertThat(given.decideAfter(Duration.ofMinutes(minute))).isInstanceOf(Step.RequestReview.class);
            given.request(Outcome.TAKEN, Given.HEAD, at(minute));
        }

        assertThat(given.unseenReview(CLEAN, at(55)).observed().decide()).isInstanceOf(Step.Converge.class);
        assertThat(answers(given)).isEqualTo("0 1 1 2");
    }

    @Test
    void aRequestByOthersThatIsFirstSeenWithTheNewBaseIsStale() {
        var given = new Given().reviewPending().baseWas("develop").observed();

        assertThat(given.inputAfter(Duration.ZERO).unansweredRequests())
                .singleElement()
                .matches(ReviewRequest::stale);
    }

    /** For each request, the number of the review that answered it, or a dash. */
    private static String answers(Given given) {
        return given.inputAfter(Duration.ZERO).stored().requests().stream()
                .map(request -> request.answeredBy() == null
                        ? "-"
                        : request.answeredBy().value().replace("review ", ""))
                .collect(joining(" "));
    }

    private static CommitId commit(String letter) {
        return new CommitId(letter.repeat(40));
    }

    private static Instant at(int minute) {
        return Given.NOON.plusSeconds(60L * minute);
    }
}

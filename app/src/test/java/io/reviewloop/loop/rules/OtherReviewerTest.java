package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.messages.CauseText;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.RequestMethod;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.Reviewer;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Drives the rules with a reviewer that shares no name, format, price or signal with Copilot. */
class OtherReviewerTest {
    /** Shows its progress by a check run, and lists each finding as "path: text". */
    private record Heron() implements Reviewer {
        @Override
        public String key() {
            return "heron";
        }

        @Override
        public String name() {
            return "Heron";
        }

        @Override
        public String coAuthor() {
            return "Heron <heron@example.com>";
        }

        @Override
        public String botLogin() {
            return "heron";
        }

        @Override
        public Optional<SchemaFields> schemaFields() {
            return Optional.empty();
        }

        @Override
        public boolean ownsCheck(String name) {
            return name.equals("heron-review");
        }

        @Override
        public List<RequestMethod> requestMethods() {
            return List.of(new RequestMethod.AddAsReviewer());
        }

        @Override
        public boolean isReviewing(Set<String> requestedBots, List<String> runningChecks) {
            return runningChecks.stream().anyMatch(this::ownsCheck);
        }

        @Override
        public ReviewReport read(String body) {
            if (body.equals("Out of credit")) {
                return new ReviewReport.Failure(ReviewReport.Cause.QUOTA, body);
            }
            if (!body.startsWith("Heron looked")) {
                return new ReviewReport.Unreadable(List.of());
            }
            List<ReviewReport.BodyFinding> findings = body.lines()
                    .skip(1)
                    .map(line -> line.split(": ", 2))
                    .map(parts -> new ReviewReport.BodyFinding(parts[0], null, parts[1], false))
                    .toList();
            return new ReviewReport.Parsed(false, null, "", 0, findings.size(), findings, List.of(), null);
        }

        @Override
        public double priceOf(String effort) {
            return 0.4;
        }
    }

    private final Given given = new Given().reviewer(new Heron());

    @Test
    void aLoopRequestsWaitsTriagesAndConverges() {
        assertThat(given.decide()).isEqualTo(new Step.RequestReview(null, 0.4, "Asking Heron to review aaaaaaa."));
        assertThat(nextSentence(given.requestTaken())).isEqualTo("Waiting for Heron to review aaaaaaa.");

        given.unseenReview("Heron looked\na.txt: It leaks.", Given.NOON.plusSeconds(60));
        assertThat(given.observeAfter(Duration.ZERO))
                .filteredOn(ReviewEvent.NewReview.class::isInstance)
                .singleElement()
                .extracting(event -> ((ReviewEvent.NewReview) event).dollars())
                .isEqualTo(0.4);
        assertThat(given.observed().decide()).isInstanceOf(Step.Triage.class);
        assertThat(given.findings())
                .singleElement()
                .matches(finding -> finding.remark().author().equals("Heron"))
                .matches(given.inputAfter(Duration.ZERO).stored()::isFromReviewer);

        given.answered(new Decision(Action.DECLINE, "decline.style", "It does not."));
        assertThat(given.decide()).isInstanceOf(Step.RequestReview.class);

        given.requestTaken()
                .unseenReview("Heron looked", Given.NOON.plusSeconds(120))
                .observed();
        assertThat(nextSentence(given)).isEqualTo("Heron reviewed the head, aaaaaaa, and raised nothing new.");
    }

    @Test
    void itsRunningCheckIsAPendingReview() {
        given.unseenReview("Heron looked", Given.NOON).checks(SampleData.checkRuns("heron-review PENDING"));

        assertThat(nextSentence(given.observed())).isEqualTo("Waiting for Heron to review aaaaaaa.");
    }

    @Test
    void onlyItsOwnCheckSaysNothingAboutTheCode() {
        given.unseenReview("Heron looked", Given.NOON)
                .checks(SampleData.checkRuns("heron-review FAILED, copilot-pull-request-reviewer FAILED"));

        assertThat(nextSentence(given.observed())).endsWith("Checks that fail: copilot-pull-request-reviewer.");
    }

    @Test
    void itsNoticeBlocksTheLoop() {
        assertThat(nextSentence(given.unseenReview("Out of credit", Given.NOON).observed()))
                .startsWith("Heron's quota is used up.");
    }

    @Test
    void anotherReviewersCleanBodyIsADoubt() {
        given.unseenReview(SampleData.reviewBody("18-e-clean.md"), Given.NOON).observed();

        assertThat(given.findings())
                .singleElement()
                .extracting(finding -> finding.remark().body())
                .isEqualTo("Heron's review is in a format that ReviewLoop cannot read.");
        assertThat(given.decide()).isNotInstanceOf(Step.Converge.class);
    }

    @Test
    void itsReviewDoesNotAnswerARequestToAnotherReviewer() {
        var both = new Given()
                .requestTaken()
                .reviewer(new Heron())
                .requestTaken()
                .unseenReview("Heron looked", Given.NOON)
                .observed();

        assertThat(both.inputAfter(Duration.ZERO).stored().requests())
                .filteredOn(request -> request.answeredBy() == null)
                .extracting(ReviewRequest::reviewer)
                .containsExactly("Copilot");
    }

    private static String nextSentence(Given given) {
        return CauseText.forOperator(given.decide().cause());
    }
}

package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.live.LiveSettings.Variable;
import io.reviewloop.live.ScratchRepository.PullRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests review requests. The tests that request a Copilot review cost money on GitHub. */
class ReviewRequestContractTest extends ContractTestBase {
    private static final String COPILOT = "copilot-pull-request-reviewer";

    @Test
    void aSecondRequestIsRefusedUntilTheReviewHasArrived() {
        settings.assumeSet(Variable.BUY_REVIEWS);
        PullRequest pullRequest = newPullRequest();
        assertAccepted(requestCopilot(user, pullRequest));

        JsonNode second = requestCopilot(user, pullRequest);

        assertThat(text(second, "/failureReason")).isEqualTo("REQUEST_CONFLICT");
        assertThat(text(second, "/success")).isNotEqualTo("true");
        assertThat(awaitCopilot(pullRequest, 1)).hasSize(1);

        eventually(
                "the finished request is no longer listed",
                () -> assertThat(requested(pullRequest)).doesNotContain(COPILOT));
        assertAccepted(requestCopilot(user, pullRequest));
        assertThat(awaitCopilot(pullRequest, 2)).hasSize(2);
    }

    @Test
    void aRequestIsListedAndGivesAReviewOfTheHeadAtThatEffort() {
        settings.assumeSet(Variable.BUY_REVIEWS);
        PullRequest pullRequest = newPullRequest();

        assertAccepted(requestCopilot(user, pullRequest));

        eventually(
                "Copilot is a requested reviewer while it works",
                () -> assertThat(requested(pullRequest)).contains(COPILOT));
        JsonNode review = awaitCopilot(pullRequest, 1).get(0);
        assertThat(text(review, "/author/__typename")).isEqualTo("Bot");
        assertThat(text(review, "/author/login")).isEqualTo(COPILOT);
        assertThat(text(review, "/copilotCodeReviewEffort")).isEqualTo("LITE");
        assertThat(text(review, "/commit/oid")).isEqualTo(pullRequest.firstCommit());
    }

    @Test
    void aRequestByLoginDropsThePeopleUnlessItSaysUnion() {
        String person = settings.get(Variable.REVIEWER);
        PullRequest pullRequest = newPullRequest();
        target.requestPerson(pullRequest.id(), person);
        eventually(
                "the person is listed", () -> assertThat(requested(pullRequest)).anyMatch(person::equalsIgnoreCase));

        assertThat(requestNobody(pullRequest, ", union: true"))
                .as("requests left with union")
                .isEqualTo(1);
        assertThat(requestNobody(pullRequest, ""))
                .as("requests left without union")
                .isZero();
    }

    /** Sends a review request that names no reviewers, and returns how many requests remain. */
    private int requestNobody(PullRequest pullRequest, String union) {
        String document =
                "mutation($id: ID!) { requestReviewsByLogin(input: {pullRequestId: $id, botLogins: []%s}) { pullRequest { reviewRequests(first: 1) { totalCount } } } }";
        return user.data(document.formatted(union), Map.of("id", pullRequest.id()))
                .findPath("totalCount")
                .intValue();
    }

    private List<String> requested(PullRequest pullRequest) {
        String fields = "reviewRequests(first: 20) { nodes { requestedReviewer { ... on Actor { login } } } }";
        return texts(read(pullRequest, fields).at("/reviewRequests/nodes"), "/requestedReviewer/login");
    }

    private static void assertAccepted(JsonNode payload) {
        assertThat(text(payload, "/success")).as("success in %s", payload).isEqualTo("true");
    }
}

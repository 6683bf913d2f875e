package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.live.ContractTestApiClient.Response;
import io.reviewloop.live.ScratchRepository.PullRequest;
import io.reviewloop.sandbox.InlineComment;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests GitHub's behaviour for comments, replies and resolved threads. */
class CommentContractTest extends ContractTestBase {

    @Test
    void aReplyIsSubmittedInAnEmptyReviewOfItsOwn() {
        String thread = threadOnLine(sharedPullRequest(), 2);

        JsonNode reply = reply(user, thread, "Fixed.");

        assertThat(text(reply, "/state")).isEqualTo("SUBMITTED");
        assertThat(text(reply, "/viewerDidAuthor")).isEqualTo("true");
        assertThat(text(reply, "/pullRequestReview/state")).isEqualTo("COMMENTED");
        assertThat(text(reply, "/pullRequestReview/body")).isEmpty();
        assertThat(text(reply, "/pullRequestReview/id"))
                .isNotEqualTo(text(
                        readThread(thread, "comments(first: 1) { nodes { pullRequestReview { id } } }"),
                        "/comments/nodes/0/pullRequestReview/id"));
    }

    @Test
    void aReplyThatIsSentTwiceIsPostedTwiceWithItsHiddenMarker() {
        String thread = threadOnLine(sharedPullRequest(), 2);
        String body = "Fixed.\n\n<!-- marker -->";

        reply(user, thread, body);
        reply(user, thread, body);

        eventually(
                "both replies are listed",
                () -> assertThat(texts(
                                readThread(thread, "comments(last: 2) { nodes { body } }")
                                        .at("/comments/nodes"),
                                "/body"))
                        .containsExactly(body, body));
    }

    @Test
    void aReplyJoinsItsAuthorsPendingReview() {
        PullRequest pullRequest = newPullRequest();
        String thread = threadOnLine(pullRequest, 2);
        target.startPendingReview(pullRequest.id());

        JsonNode reply = reply(user, thread, "Fixed.");

        assertThat(text(reply, "/state")).isEqualTo("PENDING");
        eventually(
                "the one pending review holds the reply",
                () -> assertThat(texts(
                                read(pullRequest, "reviews(last: 5, states: [PENDING]) { nodes { id } }")
                                        .at("/reviews/nodes"),
                                "/id"))
                        .containsExactly(text(reply, "/pullRequestReview/id")));
    }

    @Test
    void resolvingAndReopeningShowWithinTheAllowedLag() {
        String thread = threadOnLine(sharedPullRequest(), 2);

        assertThat(resolve(user, thread)).isTrue();
        Instant resolvedAt = Instant.now();
        awaitResolved(thread, true);
        System.out.printf(
                "The resolved thread showed after %d ms on %s.%n",
                Duration.between(resolvedAt, Instant.now()).toMillis(), settings);

        user.data(
                "mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { __typename } }",
                Map.of("id", thread));
        awaitResolved(thread, false);
    }

    @Test
    void resolvingAResolvedThreadSucceeds() {
        String thread = threadOnLine(sharedPullRequest(), 2);
        resolve(user, thread);

        assertThat(resolve(user, thread)).isTrue();
    }

    @Test
    void resolvingLeavesThePullRequestsUpdateTimeAlone() {
        PullRequest pullRequest = newPullRequest();
        String thread = threadOnLine(pullRequest, 2);
        // GitHub's timestamps have whole seconds, so a change within the same second would not show.
        Instant before = waiting("a second passes after the last update", READ_LAG)
                .until(() -> updatedAt(pullRequest), time -> Instant.now().isAfter(time.plusSeconds(1)));

        resolve(user, thread);

        awaitResolved(thread, true);
        assertThat(updatedAt(pullRequest)).isEqualTo(before);
    }

    @Test
    void aResolutionReasonIsAcceptedOnAThreadThatIsNotCopilots() {
        String thread = threadOnLine(sharedPullRequest(), 2);

        user.data(
                "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id, resolutionReason: WONT_FIX}) { __typename } }",
                Map.of("id", thread));

        awaitResolved(thread, true);
    }

    @Test
    void aCommentOnAWholeFileIsReportedAtLineOneWithNoHunk() {
        String id = thread(sharedPullRequest(), InlineComment.onFile(ScratchRepository.FILE, uniqueText()));

        JsonNode thread = readThread(id, "subjectType line originalLine comments(first: 1) { nodes { diffHunk } }");

        assertThat(text(thread, "/subjectType")).isEqualTo("FILE");
        assertThat(text(thread, "/line")).as("line").isEqualTo("1");
        assertThat(text(thread, "/originalLine")).as("originalLine").isEqualTo("1");
        assertThat(text(thread, "/comments/nodes/0/diffHunk")).isEmpty();
    }

    @Test
    void aCommentOnALineHasAHunkThatEndsAtThatLine() {
        String id = threadOnLine(sharedPullRequest(), 2);

        JsonNode thread = readThread(id, "subjectType diffSide comments(first: 1) { nodes { diffHunk } }");

        assertThat(text(thread, "/subjectType")).isEqualTo("LINE");
        assertThat(text(thread, "/diffSide")).isEqualTo("RIGHT");
        assertThat(text(thread, "/comments/nodes/0/diffHunk")).endsWith("+    if age < 12:");
    }

    @Test
    void aPersonWhoEditsTheirCommentIsItsEditor() {
        assertThatAnEditNamesItsEditor(user);
    }

    @Test
    void aBodyAtTheLimitIsStoredWhole() {
        JsonNode added = user.data(ADD_COMMENT, Map.of("id", sharedPullRequest().id(), "body", "x".repeat(65_536)));

        assertThat(text(added, "/addComment/commentEdge/node/body").length()).isEqualTo(65_536);
    }

    @Test
    void aBodyAboveTheLimitIsRefused() {
        PullRequest pullRequest = sharedPullRequest();

        Response answer = user.graphQl(ADD_COMMENT, Map.of("id", pullRequest.id(), "body", "y".repeat(65_537)));

        assertThat(text(answer.firstError(), "/message")).contains("Body is too long");
        assertThat(texts(
                        read(pullRequest, "comments(last: 20) { nodes { body } }")
                                .at("/comments/nodes"),
                        "/body"))
                .noneMatch(body -> body.startsWith("yyy"));
    }

    private Instant updatedAt(PullRequest pullRequest) {
        return Instant.parse(text(read(pullRequest, "updatedAt"), "/updatedAt"));
    }

    private void awaitResolved(String thread, boolean resolved) {
        eventually(
                "reads show whether a thread is resolved",
                () -> assertThat(readThread(thread, "isResolved")
                                .path("isResolved")
                                .booleanValue())
                        .isEqualTo(resolved));
    }
}

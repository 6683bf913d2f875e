package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.live.ContractTestApiClient.Response;
import io.reviewloop.live.ScratchRepository.PullRequest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests GitHub's behaviour for commit statuses. */
class CommitStatusContractTest extends ContractTestBase {
    private static final String CONTEXT = "reviewloop-live";

    @Test
    void theRollupShowsOnlyTheNewestStatusOfAContextWhateverItsCase() {
        PullRequest pullRequest = sharedPullRequest();
        String longest = "x".repeat(140);

        assertThat(post(pullRequest.firstCommit(), "ReviewLoop-Live", "success", "Done.")
                        .status())
                .isEqualTo(201);
        assertThat(post(pullRequest.firstCommit(), CONTEXT, "failure", longest).status())
                .isEqualTo(201);

        awaitStatuses(pullRequest, pullRequest.firstCommit(), "FAILURE " + longest);
    }

    @Test
    void aStatusStaysWithItsCommitWhichAcceptsMoreAfterAForcePush() {
        PullRequest pullRequest = newPullRequest();
        post(pullRequest.firstCommit(), CONTEXT, "success", "Done.");
        awaitStatuses(pullRequest, pullRequest.firstCommit(), "SUCCESS Done.");

        String head = repository.forcePush(pullRequest, "def fare(age):\n    return 5\n");
        post(head, CONTEXT, "pending", "Working.");

        assertThat(post(pullRequest.firstCommit(), CONTEXT, "failure", "Withdrawn.")
                        .status())
                .isEqualTo(201);
        awaitStatuses(pullRequest, head, "PENDING Working.");
    }

    @Test
    void aLongDescriptionAnEmojiAndAnUnknownCommitAreRefused() {
        String commit = sharedPullRequest().firstCommit();

        assertThat(List.of(
                        post(commit, CONTEXT, "pending", "x".repeat(141)),
                        post(commit, CONTEXT, "pending", Character.toString(0x1F41B)),
                        post("1".repeat(40), CONTEXT, "pending", "Working.")))
                .extracting(Response::status)
                .containsExactly(422, 422, 422);
    }

    private Response post(String commit, String context, String state, String description) {
        return user.post(
                "/repos/%s/%s/statuses/%s".formatted(settings.owner(), settings.repositoryName(), commit),
                Map.of("context", context, "state", state, "description", description));
    }

    private void awaitStatuses(PullRequest pullRequest, String head, String expected) {
        String fields =
                "statusCheckRollup { commit { oid } contexts(first: 100) { nodes { ... on StatusContext { context state description } } } }";
        eventually("the head's rollup lists one status for the context", () -> {
            JsonNode rollup = read(pullRequest, fields).path("statusCheckRollup");
            assertThat(text(rollup, "/commit/oid")).isEqualTo(head);
            assertThat(rollup.at("/contexts/nodes")
                            .valueStream()
                            .filter(status -> text(status, "/context").equalsIgnoreCase(CONTEXT))
                            .map(status -> text(status, "/state") + " " + text(status, "/description")))
                    .containsExactly(expected);
        });
    }
}

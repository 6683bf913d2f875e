package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.live.LiveSettings.Variable;
import io.reviewloop.live.ScratchRepository.PullRequest;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests what a push does to threads, reviews, the timeline and checks. */
class PushContractTest extends ContractTestBase {
    private static final String OTHER_CONTENT = ScratchRepository.CONTENT.replace("age < 12", "age <= 12");

    @Test
    void aThreadFollowsItsLineAndKeepsItsOriginalPlace() {
        PullRequest pullRequest = newPullRequest();
        String id = threadOnLine(pullRequest, 2);

        awaitHead(pullRequest, repository.push(pullRequest, "# Fares\n" + ScratchRepository.CONTENT));

        eventually("the thread moves down one line", () -> {
            JsonNode thread = readThread(
                    id, "line originalLine isOutdated comments(first: 1) { nodes { originalCommit { oid } } }");
            assertThat(text(thread, "/line")).isEqualTo("3");
            assertThat(text(thread, "/originalLine")).isEqualTo("2");
            assertThat(text(thread, "/isOutdated")).isEqualTo("false");
            assertThat(text(thread, "/comments/nodes/0/originalCommit/oid")).isEqualTo(pullRequest.firstCommit());
        });
    }

    @Test
    void aFixOutdatesTheThreadAndLeavesItsReviewAtTheOldCommit() {
        PullRequest pullRequest = newPullRequest();
        String id = threadOnLine(pullRequest, 2);

        awaitHead(pullRequest, repository.push(pullRequest, OTHER_CONTENT));

        eventually("the thread is outdated, unresolved and without a line", () -> {
            JsonNode thread = readThread(id, "line isOutdated isResolved");
            assertThat(text(thread, "/isOutdated")).isEqualTo("true");
            assertThat(text(thread, "/isResolved")).isEqualTo("false");
            assertThat(text(thread, "/line")).isEmpty();
        });
        assertThat(reviewsCommit(pullRequest)).isEqualTo(pullRequest.firstCommit());
        assertThat(forcePushTimes(pullRequest)).isEmpty();
    }

    @Test
    void aForcePushIsInTheTimelineAndCommentsKeepTheirOriginalCommit() {
        PullRequest pullRequest = newPullRequest();
        String id = threadOnLine(pullRequest, 2);
        String submittedAt =
                text(read(pullRequest, "reviews(first: 1) { nodes { submittedAt } }"), "/reviews/nodes/0/submittedAt");

        awaitHead(pullRequest, repository.forcePush(pullRequest, OTHER_CONTENT));

        eventually(
                "the timeline has the force-push, no earlier than the review",
                () -> assertThat(forcePushTimes(pullRequest))
                        .singleElement()
                        .satisfies(time -> assertThat(Instant.parse(time)).isAfterOrEqualTo(submittedAt)));
        assertThat(text(
                        readThread(id, "comments(first: 1) { nodes { originalCommit { oid } } }"),
                        "/comments/nodes/0/originalCommit/oid"))
                .isEqualTo(pullRequest.firstCommit());
    }

    /**
     * Public reports of this behaviour conflict. The sandbox assumes the riskier case, in which an old review could be
     * mistaken for a new one.
     */
    @Test
    void aForcePushPointsAnOldReviewAtTheNewHead() {
        PullRequest pullRequest = newPullRequest();
        threadOnLine(pullRequest, 2);

        String head = repository.forcePush(pullRequest, ScratchRepository.CONTENT);

        awaitHead(pullRequest, head);
        eventually(
                "the review's commit is the new head",
                () -> assertThat(reviewsCommit(pullRequest)).isEqualTo(head));
    }

    @Test
    void theRollupKeepsASupersededRunBesideTheNewOne() {
        settings.assumeSet(Variable.RUN_ACTIONS);
        PullRequest pullRequest = repository.openPullRequest(target.workflowFiles());
        // Actions runs a pull request's workflows on its merge commit, which GitHub makes in the background.
        eventually(
                "the pull request is mergeable",
                () -> assertThat(text(read(pullRequest, "mergeable"), "/mergeable"))
                        .isEqualTo("MERGEABLE"));

        JsonNode failed = runCheck(pullRequest, "FAILURE");
        JsonNode passed = runCheck(pullRequest, "SUCCESS");

        assertThat(runs(pullRequest))
                .extracting(run -> text(run, "/conclusion"))
                .containsExactlyInAnyOrder("FAILURE", "SUCCESS");
        assertThat(text(passed, "/checkSuite/workflowRun/event")).isEqualTo("pull_request");
        assertThat(passed.at("/checkSuite/workflowRun")).isEqualTo(failed.at("/checkSuite/workflowRun"));
        assertThat(Instant.parse(text(passed, "/startedAt"))).isAfterOrEqualTo(text(failed, "/startedAt"));
        assertThat(passed.path("databaseId").longValue())
                .isGreaterThan(failed.path("databaseId").longValue());
    }

    private JsonNode runCheck(PullRequest pullRequest, String conclusion) {
        target.runCheck(pullRequest.id(), conclusion);
        return waiting("a run ends with " + conclusion, JOB_TIME)
                .until(
                        () -> runs(pullRequest).stream()
                                .filter(run -> text(run, "/conclusion").equals(conclusion))
                                .toList(),
                        found -> !found.isEmpty())
                .get(0);
    }

    private List<JsonNode> runs(PullRequest pullRequest) {
        return read(pullRequest, """
                        statusCheckRollup { contexts(first: 100) { nodes { ... on CheckRun {
                          name conclusion startedAt databaseId checkSuite { workflowRun { event workflow { id } } }
                        } } } }""")
                .at("/statusCheckRollup/contexts/nodes")
                .valueStream()
                .filter(run -> text(run, "/name").equals(ContractTestTarget.CHECK))
                .toList();
    }

    private void awaitHead(PullRequest pullRequest, String commit) {
        eventually(
                "the API shows the pushed head",
                () -> assertThat(text(read(pullRequest, "headRefOid"), "/headRefOid"))
                        .isEqualTo(commit));
    }

    private String reviewsCommit(PullRequest pullRequest) {
        return text(read(pullRequest, "reviews(first: 1) { nodes { commit { oid } } }"), "/reviews/nodes/0/commit/oid");
    }

    private List<String> forcePushTimes(PullRequest pullRequest) {
        String fields =
                "timelineItems(last: 5, itemTypes: [HEAD_REF_FORCE_PUSHED_EVENT]) { nodes { ... on HeadRefForcePushedEvent { createdAt } } }";
        return texts(read(pullRequest, fields).at("/timelineItems/nodes"), "/createdAt");
    }
}

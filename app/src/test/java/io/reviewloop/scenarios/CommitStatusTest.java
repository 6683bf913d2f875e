package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.BotScript;
import io.reviewloop.sandbox.CommitStatusEndpoint;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository.PostedStatus;
import io.reviewloop.sandbox.FaultInjector;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the commit status {@code reviewloop}, as GitHub would show it. */
class CommitStatusTest extends ScenarioTestBase {
    @BeforeEach
    void enable() {
        rig.changeSettings("reviewloop.status.enabled=true");
    }

    private static List<String> states(FakePullRequest pr, String commit) {
        return pr.repository().postedStatuses(commit).stream()
                .map(PostedStatus::state)
                .toList();
    }

    private static PostedStatus awaitStatus(FakePullRequest pr, String state, String words) {
        eventually(() -> assertThat(pr.repository().postedStatuses(pr.head()))
                .last()
                .matches(status ->
                        status.state().equals(state) && status.description().contains(words)));
        List<PostedStatus> all = pr.repository().postedStatuses(pr.head());
        return all.get(all.size() - 1);
    }

    @Test
    void theStatusFollowsThePullRequestAfterConvergenceAndIsNeverACheck() {
        var pr = pullRequest();
        pr.checks().require("reviewloop");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        String first = pr.head();
        github.faults().once(CommitStatusEndpoint.CALL, FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);

        var loop = register(pr);

        assertThat(loop.converges().proof().checks().items()).isEmpty();
        assertThat(awaitStatus(pr, "success", "").link()).startsWith(pr.url() + "#issuecomment-");
        rig.runUntilItWaits(loop);
        String reviewed = pr.head();
        assertThat(states(pr, first)).as("despite the lost response").containsExactly("pending");
        assertThat(states(pr, reviewed)).containsExactly("pending", "success");

        rig.clock.advance(Duration.ofDays(15));
        pr.thread("Off by one").setResolved(false);
        triggerFullPass();
        awaitStatus(pr, "failure", "reopened");
        pr.thread("Off by one").setResolved(true);
        rig.runUntilItWaits(loop);
        awaitStatus(pr, "success", "");

        pr.push(Map.of("d.txt", "more\n"));
        awaitStatus(pr, "failure", "Run the loop again");
        assertThat(states(pr, reviewed)).endsWith("success", "pending");
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @Test
    void settlingTheLastItemMovesTheStatusAndTheMergeGuardHoldsItsSuccess() {
        var pr = pullRequest();
        pr.review(teammate(), "", on("a.txt", 1, "Why this?"), on("b.txt", 1, "And this?"));
        var loop = register(pr);
        awaitStatus(pr, "failure", "2 need you");

        var decision = Map.of("action", "DECLINE", "rationale", "It is intended.");
        rig.api()
                .post(
                        "/api/v1/findings/%d/decision"
                                .formatted(loop.finding("Why this").id()),
                        decision);
        awaitStatus(pr, "failure", "1 needs you");

        pr.merging().enableAutoMerge();
        pr.threads().forEach(thread -> thread.setResolved(true));
        triggerFullPass();
        assertThat(loop.untilEvenIfEnded(view -> view.state() == LoopState.AWAITING_APPROVAL)
                        .cause())
                .isEqualTo("status_needs_approval");
        assertThat(states(pr, pr.head())).doesNotContain("success");

        loop.approve();

        assertThat(loop.untilEvenIfEnded(view -> view.state() == LoopState.CLOSED)
                        .proof())
                .isNotNull();
        assertThat(pr.state()).isEqualTo("MERGED");
    }

    @Test
    void withoutCopilotASuccessNeedsEachRequiredBotAndEndsWhenAnotherIsRequired() {
        var pr = pullRequestWithRules("reviewers: {codex: required}");
        pr.codex().will(BotScript.clean());
        var loop = register(pr);
        awaitStatus(pr, "success", "");

        pr.repository().pushToMain(Map.of(".github/reviewloop.yml", "no-such-key: 1\n"));
        rig.runUntilItWaits(loop);
        assertThat(states(pr, pr.head())).as("after a failed pass").containsExactly("pending", "success");

        pr.repository().pushToMain(Map.of(".github/reviewloop.yml", "reviewers: {codex: required, bugbot: required}"));
        rig.runUntilItWaits(loop);
        awaitStatus(pr, "failure", "Not every required reviewer");
    }

    @Test
    void aForksStatusGoesToTheBaseRepositoryAndShowsAPauseAndAFailedPass() {
        needsBubblewrap();
        var pr = repository(Map.of("README.md", "# Ferry\n")).openFromFork("Add a", Map.of("a.txt", "a\n"), true);
        var loop = registerAndAwaitReviewRequest(pr);
        assertThat(awaitStatus(pr, "pending", "working").link()).isEqualTo(pr.url());

        loop.act("pause");
        awaitStatus(pr, "failure", "paused");

        pr.repository().pushToMain(Map.of(".github/reviewloop.yml", "no-such-key: 1\n"));
        loop.resume();
        awaitStatus(pr, "failure", "handed off");
    }

    @Test
    void aMissingPermissionIsAWarningAndClosingWithdrawsASuccess() {
        var installation = github.app().install("status-app");
        try {
            installation.rateLimit().lift();
            rig.clock.advance(Duration.ofMinutes(1));
            var pr = github.createRepository("status-app/ferry", Map.of("README.md", "# Ferry\n"))
                    .openPullRequest("Add a", Map.of("a.txt", "a\n"));
            var loop = register(pr);
            loop.converges();
            assertThat(rig.runUntilItWaits(loop).warnings())
                    .anyMatch(warning -> warning.endsWith("Give the credential write access to Commit statuses."));
            assertThat(rig.count("intent WHERE kind = 'COMMIT_STATUS'")).isEqualTo(2);

            installation.permit("statuses", "write");
            rig.clock.advance(Duration.ofHours(1));
            awaitStatus(pr, "success", "");
            assertThat(rig.runUntilItWaits(loop).warnings()).noneMatch(warning -> warning.contains("commit status"));

            pr.close();
            awaitStatus(pr, "pending", "no longer the head");
        } finally {
            installation.remove();
        }
    }
}

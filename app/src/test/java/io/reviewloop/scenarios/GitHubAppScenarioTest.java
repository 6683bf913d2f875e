package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.Requester;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.service.AuditRecordService;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRateLimit;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/**
 * Tests loops that run under the GitHub App. Each test uses its own repository owner, because the App stays installed
 * afterwards.
 */
class GitHubAppScenarioTest extends ScenarioTestBase {
    private FakePullRequest pullRequestOf(String owner) {
        FakeRepository repository = github.createRepository(owner + "/ferry", Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        return repository.openPullRequest("Add the timetable", Map.of("a.txt", SampleData.numberedLines(40)));
    }

    private FakeApp.FakeInstallation installFor(String owner) {
        FakeApp.FakeInstallation fakeInstallation = github.app().install(owner);
        fakeInstallation.rateLimit().lift();
        rig.clock.advance(Duration.ofMinutes(1));
        return fakeInstallation;
    }

    @Test
    void theAppFixesAndAnswersAndIsBlockedByASuspensionButNotWhenGitRejectsANewToken() {
        FakeApp.FakeInstallation fakeInstallation = installFor("lighthouse");
        var pr = pullRequestOf("lighthouse");
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        github.faults().once(FaultInjector.FETCH, FaultInjector.Fault.UNAUTHORIZED);
        github.faults().once(FaultInjector.PUSH, FaultInjector.Fault.UNAUTHORIZED);
        github.faults().before("resolveReviewThread", () -> fakeInstallation.setSuspended(true));
        var loop = register(pr);
        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("suspended");

        fakeInstallation.setSuspended(false);
        rig.clock.advance(Duration.ofMinutes(1));

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(notificationsUpTo(loop, "loop.converged")).containsExactly("loop.blocked", "loop.converged");
        assertThat(rig.webhook.receivedFor(loop.id()).get(0).body()).contains("suspended");
        assertThat(pr.commits().get(1).author()).isEqualTo("sandbox-app[bot]");
        assertThat(onlyReplyTo(pr, "Off by one")).startsWith("Fixed in");
        assertThat(statusComment(pr)).isNotEmpty();
        assertThat(fakeInstallation.rateLimit().calls())
                .extracting(FakeRateLimit.Call::rootField)
                .contains("requestCopilotCodeReview", "addPullRequestReviewThreadReply", "addComment");
    }

    @Test
    void aReviewRequestThatMissesItsDeadlineDuringTokenRenewalIsSentByTheNextPass() {
        installFor("laggards");
        var pr = pullRequestOf("laggards");
        github.faults().before("requestCopilotCodeReview", () -> rig.clock.advance(Duration.ofSeconds(21)));
        github.faults().once("requestCopilotCodeReview", FaultInjector.Fault.UNAUTHORIZED);
        var loop = register(pr);

        loop.converges();

        assertThat(pr.copilot().requests()).isOne();
        assertThat(rig.bean(AuditRecordService.class).latest(Requester.OPERATOR, loop.id(), 100))
                .extracting(AuditRecordEntry::summary)
                .containsOnlyOnce("Review request: not sent, as its deadline had passed.", "Review request: done.");
    }

    @Test
    void aStrangersForkIsPushedToWithTheToken() {
        needsBubblewrap();
        installFor("dredgers");
        var pr = github.createRepository("dredgers/dredger", Map.of("README.md", "# Dredger\n"))
                .openFromFork("Add the timetable", Map.of("a.txt", SampleData.numberedLines(40)), true);
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 3, "Off by one.")));

        assertThat(register(pr).converges().needsYou()).isZero();

        assertThat(pr.file("a.txt")).contains("line 3 (fixed)");
        assertThat(pr.commits().get(1).author()).isEqualTo("sandbox-app[bot]");
    }

    @Test
    void aLoopThatMovesFromTheTokenToTheAppAnswersNothingTwice() {
        var pr = pullRequestOf("lifeboat");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is right.");
        // The reply's response is lost, so only its marker tells the App that the reply was posted.
        github.faults().before("addPullRequestReviewThreadReply", () -> installFor("lifeboat"));
        github.faults().once("addPullRequestReviewThreadReply", FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);
        pr.comment(FakeAccount.TOKEN_OWNER, "An earlier status.\n" + CommentMarkers.status("abc"));

        assertThat(register(pr).converges().needsYou()).isZero();

        assertThat(onlyReplyTo(pr, "Rename")).contains("The name is right.");
        assertThat(pr.thread("Rename").isResolved()).isTrue();
        assertThat(statusComment(pr)).as("one of the App's own").isNotEmpty();
        assertThat(pr.comments()).hasSize(2);
    }
}

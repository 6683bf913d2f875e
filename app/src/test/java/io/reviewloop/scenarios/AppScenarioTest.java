package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.access.Requester;
import io.reviewloop.facade.RecordService;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Markers;
import io.reviewloop.model.RecordEntry;
import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.RateLimit;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.Samples;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Loops under the GitHub App. Each test has an owner of its own, as the App stays installed. */
class AppScenarioTest extends Scenario {
    private FakePullRequest pullRequestOf(String owner) {
        FakeRepository repository = github.createRepository(owner + "/ferry", Map.of("README.md", "# Ferry\n"));
        repository.makePrivate();
        return repository.openPullRequest("Add the timetable", Map.of("a.txt", Samples.numberedLines(40)));
    }

    private FakeApp.Installed installFor(String owner) {
        FakeApp.Installed installed = github.app().install(owner);
        installed.rateLimit().lift();
        rig.clock.advance(Duration.ofMinutes(1));
        return installed;
    }

    @Test
    void theAppFixesAndAnswersAndWaitsOutASuspension() {
        FakeApp.Installed installed = installFor("lighthouse");
        var pr = pullRequestOf("lighthouse");
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        github.faults().before("resolveReviewThread", () -> installed.setSuspended(true));
        var loop = register(pr);
        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("suspended");

        installed.setSuspended(false);
        rig.clock.advance(Duration.ofMinutes(1));

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(pr.commits().get(1).author()).isEqualTo("sandbox-app[bot]");
        assertThat(theReply(pr, "Off by one")).startsWith("Fixed in");
        assertThat(statusComment(pr)).isNotEmpty();
        assertThat(installed.rateLimit().calls())
                .extracting(RateLimit.Call::rootField)
                .contains("requestCopilotCodeReview", "addPullRequestReviewThreadReply", "addComment");
    }

    @Test
    void aRequestThatMissesItsDeadlineOverANewTokenCostsOnlyAnotherPass() {
        installFor("laggards");
        var pr = pullRequestOf("laggards");
        github.faults().before("requestCopilotCodeReview", () -> rig.clock.advance(Duration.ofSeconds(21)));
        github.faults().once("requestCopilotCodeReview", Faults.Fault.UNAUTHORIZED);
        var loop = register(pr);

        loop.converges();

        assertThat(pr.copilot().requests()).isOne();
        assertThat(rig.bean(RecordService.class).latest(Requester.OPERATOR, loop.id(), 100))
                .extracting(RecordEntry::summary)
                .containsOnlyOnce("Review request: not sent, as its deadline had passed.", "Review request: done.");
    }

    @Test
    void aStrangersForkIsPushedToWithTheToken() {
        needsBubblewrap();
        installFor("dredgers");
        var pr = github.createRepository("dredgers/dredger", Map.of("README.md", "# Dredger\n"))
                .openFromFork("Add the timetable", Map.of("a.txt", Samples.numberedLines(40)), true);
        pr.copilot().submit(Script.findings(on("a.txt", 3, "Off by one.")));

        assertThat(register(pr).converges().needsYou()).isZero();

        assertThat(pr.commits().get(1).author()).isEqualTo("sandbox-app[bot]");
    }

    @Test
    void aLoopThatMovesFromTheTokenToTheAppAnswersNothingTwice() {
        var pr = pullRequestOf("lifeboat");
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is right.");
        // Only the marker can tell the App that this reply went out.
        github.faults().before("addPullRequestReviewThreadReply", () -> installFor("lifeboat"));
        github.faults().once("addPullRequestReviewThreadReply", Faults.Fault.BAD_GATEWAY_AFTER_EFFECT);
        pr.comment(Account.TOKEN_OWNER, "An earlier status.\n" + Markers.status("abc"));

        assertThat(register(pr).converges().needsYou()).isZero();

        assertThat(theReply(pr, "Rename")).contains("The name is right.");
        assertThat(pr.thread("Rename").isResolved()).isTrue();
        assertThat(statusComment(pr)).as("one of the App's own").isNotEmpty();
        assertThat(pr.comments()).hasSize(2);
    }
}

package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Phase;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.JobRerunEndpoint;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.SampleData;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how a loop reacts to the pull request's checks after ReviewLoop has pushed. */
class ChecksAfterPushTest extends ScenarioTestBase {
    private static Optional<String> buildFailure(FakePullRequest pr) {
        return pr.file("a.txt").contains("BROKEN") ? Optional.of("a.txt:1: expected a fare") : Optional.empty();
    }

    private FakePullRequest withAFixThatBreaksTheBuild() {
        var pr = pullRequest();
        pr.checks().always("build", ChecksAfterPushTest::buildFailure);
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.replace("a.txt", "line 1\n", "BROKEN\n"));
        return pr;
    }

    @Test
    void aCheckBrokenByOurPushGetsOneRepairAttemptAndThenBothCommitsCanBeReverted(@TempDir Path folder)
            throws Exception {
        var pr = withAFixThatBreaksTheBuild();
        pr.worker().fixes("expected a fare", "Tried.", task -> task.replace("a.txt", "line 30", "a wrong guess"));
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("build", "one try", "reviewloop revert " + loop.id());
        assertThat(pr.copilot().requests()).isZero();
        assertThat(pr.worker().tasks("fix"))
                .hasSize(2)
                .last()
                .extracting(task -> task.input().path("prompt").asString())
                .asString()
                .contains("\na.txt:1: expected a fare\n", "+BROKEN")
                .doesNotContain("Post job cleanup");
        assertThat(statusComment(pr)).contains("one try");

        DashboardClient dashboardClient = dashboardClient().signedIn();
        assertThat(dashboardClient.open("/loops/" + loop.id()).body())
                .contains("/revert\" name=\"commit\" value=\"%s\"".formatted(pr.head()));
        terminalIn(folder).run("revert", loop.id()).exits(0);
        LoopView end = loop.converges();

        assertThat(pr.file("a.txt")).isEqualTo(SampleData.numberedLines(40));
        assertThat(pr.commits()).hasSize(4);
        assertThat(end.proof().checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(end.needsYou()).isEqualTo(1);
        assertThat(pr.thread("Off by one").isResolved()).isFalse();
        assertThat(pr.thread("Off by one").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("reverted its fix", pr.head());
        assertThat(rig.api().post(loop.path() + "/revert", "").status()).isEqualTo(409);
    }

    @Test
    void aCheckThatTheFixerCannotRepairHandsOffAndResumingReportsItAsFailing() {
        var pr = withAFixThatBreaksTheBuild();
        pr.worker().reports("expected a fare", "BLOCKED", "No idea.", task -> {});
        github.faults().once("addPullRequestReviewThreadReply", FaultInjector.Fault.FORBIDDEN);
        var loop = register(pr);
        assertThat(loop.handsOff()).contains("rejected the call for this token");
        assertThat(loop.resume().handsOff())
                .as("that resume said nothing of the checks")
                .contains("one try");
        rig.loops().registerAtStart(pr.url());
        assertThat(loop.handsOff()).as("nor does a restart").contains("one try");

        assertThat(loop.resume().converges().reason()).contains("Checks that fail: build.");
    }

    @Test
    void aTokenThatCannotReadChecksIsReportedAndTheProofSaysSo() {
        var pr = pullRequest();
        pr.checks().report("build", "FAILURE", "");
        pr.checks().hideFromToken();

        LoopView end = register(pr).converges();

        assertThat(end.proof().checks().state()).isEqualTo(Checks.State.UNKNOWN);
        assertThat(end.reason()).contains("checks are unknown");
        assertThat(end.warnings()).anyMatch(warning -> warning.contains("may not read checks"));
    }

    @Test
    void inCiModeNothingIsBuiltLocallyAndANewCheckVerifiesThePush() {
        var pr = github.createRepository("ci/ferry", Map.of(".github/reviewloop.yml", "verify: exit 1\n"))
                .openPullRequest("Add the timetable", Map.of("a.txt", SampleData.numberedLines(40)));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("no such fare", "Added it.", task -> task.replace("a.txt", "line 30", "the fare"));
        var loop = register(pr);
        loop.until(view -> view.phase() == Phase.WAITING_FOR_CHECKS);
        assertThat(statusComment(pr)).contains("for the checks after our push");
        assertThat(onlyReplyTo(pr, "Off by one")).contains("checks judge it").doesNotContain("names no");

        pr.checks()
                .always(
                        "build",
                        head -> head.file("a.txt").contains("the fare")
                                ? Optional.empty()
                                : Optional.of("no such fare"));

        assertThat(loop.converges().proof().checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(pr.commits()).hasSize(3);
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @Test
    void aListedJobIsRunAgainOnceAndAHandOffEndsWhenAPersonsRerunPasses() {
        var pr = pullRequestWithRules("rerun-checks: [build]\n");
        pr.checks()
                .always("build", head -> head.commits().size() > 1 ? Optional.of("a lost socket") : Optional.empty());
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().reports("a lost socket", "BLOCKED", "No idea.", task -> {});
        github.faults().once(JobRerunEndpoint.CALL, FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("build", "goes on by itself");
        assertThat(pr.checks().reruns()).containsExactly("build");

        pr.checks().report("build", "SUCCESS", "");
        triggerFullPass();

        LoopView end = loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED);
        assertThat(end.proof().checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(end.needsYou()).isZero();
    }

    @Test
    void aHandedOffLoopThatWouldResumeWhenChecksPassCanBeStopped() {
        var loop = registerAndAwaitReviewRequest(pullRequest());
        stopMonitoring(loop.act("pause"));
        rig.sql("UPDATE loop SET state = 'HANDED_OFF', watch = 'CHECKS' WHERE id = " + loop.id());

        assertThat(loop.act("stop").current().state()).isEqualTo(LoopState.STOPPED);
    }
}

package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.FaultInjector.Fault;
import io.reviewloop.testing.LoopHandle;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Tests the main flows while each GitHub call is slow and reads lag behind writes. No effect may happen twice. */
class SlowGitHubTest extends ScenarioTestBase {
    private static final Duration LATENCY = Duration.ofMillis(10);

    /** Much longer than the test service's back-off, and shorter than the read lag that the service allows. */
    private static final Duration LAG = Duration.ofSeconds(45);

    private static final String ONE_SUPPRESSED = """
            ## Pull request overview

            Copilot reviewed 3 out of 3 changed files in this pull request and generated 1 comment.

            <details>
            <summary>Suppressed comments (1)</summary>

            **a.txt:30**
            * The last sailing is left out.
            </details>
            """;

    private LoopHandle start(FakePullRequest pr, Mode mode) {
        slowGitHubDown(LATENCY, LAG);
        return register(Map.of("pullRequest", pr.url(), "mode", mode));
    }

    /**
     * Waits for convergence. The clock advances only while the loop waits for GitHub, so the loop sees every stale
     * read.
     */
    private LoopView converges(LoopHandle loop) {
        LoopHandle.awaitWithTimeout().until(() -> {
            LoopView view = loop.current();
            if (view.reason().matches("(?s)(Waiting (for GitHub|up to|for a second run)|GitHub did not confirm).*")) {
                rig.clock.advance(LAG);
            }
            return view.state().hasEnded();
        });
        return loop.converges();
    }

    private static int count(FakePullRequest pr, String mutation) {
        return Collections.frequency(pr.mutations(), mutation);
    }

    @Test
    void twoRoundsOfFixesDeclinesAndEscalationsConverge() {
        var pr = pullRequest();
        pr.copilot()
                .will(
                        CopilotScript.body(ONE_SUPPRESSED, on("a.txt", 1, "Off by one.")),
                        CopilotScript.findings(on("b.txt", 5, "Rename this."), on("b.txt", 30, "Split the module.")));
        pr.worker().judges("Rename", "decline.style", "The name matches its neighbours.");
        pr.worker().judges("Split", "escalate.design", "The module is public.");

        LoopView end = converges(start(pr, Mode.AUTO));

        assertThat(end.needsYou()).isEqualTo(1);
        assertThat(end.proof().headOid())
                .isEqualTo(new CommitId(pr.commits().get(1).oid()));
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.copilot().requests()).isEqualTo(3);
        assertThat(pr.worker().tasks("triage")).hasSize(2);
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(pr.threads())
                .allSatisfy(thread -> assertThat(thread.ourReplies()).hasSize(1));
        assertThat(count(pr, "resolveReviewThread")).isEqualTo(2);
        assertThat(pr.thread("Split").isResolved()).isFalse();
        assertThat(statusComment(pr)).containsIgnoringCase("converged").containsOnlyOnce("**Fixed** in " + pr.head());
    }

    @Test
    void oneApprovalCoversTheWholeRound() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        var loop = start(pr, Mode.APPROVE).approve();
        converges(loop);

        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head());
        assertThat(pr.mutations()).containsOnlyOnce("resolveReviewThread", "addComment");
        assertThat(pr.copilot().requests()).isEqualTo(1);
        assertThat(notificationsUpTo(loop, "loop.converged"))
                .containsExactly("loop.awaiting_approval", "loop.converged");
    }

    @Test
    void noWriteIsRepeatedThoughEachKindLosesAResponse() {
        var pr = pullRequest();
        pr.setDescription("Ferries leave every hour.");
        pr.copilot()
                .will(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("b.txt", 1, "The description says hourly.")));
        pr.worker().judges("hourly", "fix.drift", "The code says twice an hour.");
        pr.worker().rewords("hourly", "every hour", "twice an hour", task -> {});
        for (String call : List.of(
                "requestCopilotCodeReview",
                FaultInjector.PUSH,
                "updatePullRequest",
                "addPullRequestReviewThreadReply",
                "resolveReviewThread",
                "addComment")) {
            github.faults().once(call, Fault.BAD_GATEWAY_AFTER_EFFECT);
        }

        assertThat(converges(start(pr, Mode.AUTO)).needsYou()).isZero();

        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.description()).isEqualTo("Ferries leave twice an hour.");
        assertThat(pr.worker().tasks("fix")).as("one for each file").hasSize(2);
        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head());
        assertThat(onlyReplyTo(pr, "hourly")).contains("the description is corrected");
        assertThat(pr.mutations()).containsOnlyOnce("updatePullRequest", "addComment");
        assertThat(count(pr, "resolveReviewThread")).isEqualTo(2);
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void aCheckBrokenByOurPushIsRerunOnceAndRepairedOnce() {
        var pr = pullRequestWithRules("rerun-checks: [build]\n");
        pr.checks()
                .always(
                        "build",
                        head -> Optional.of("expected a fare")
                                .filter(complaint -> head.file("a.txt").contains("BROKEN")));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.replace("a.txt", "line 1\n", "BROKEN\n"));
        pr.worker().fixes("expected a fare", "Added it.", task -> task.replace("a.txt", "BROKEN", "a fare"));

        LoopView end = converges(start(pr, Mode.AUTO));

        assertThat(end.proof().checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(pr.checks().reruns()).containsExactly("build");
        assertThat(pr.commits()).hasSize(3);
        assertThat(pr.thread("Off by one").ourReplies()).hasSize(1);
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }
}

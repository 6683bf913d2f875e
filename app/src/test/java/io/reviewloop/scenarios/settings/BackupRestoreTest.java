package io.reviewloop.scenarios.settings;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.backup.DatabaseDump;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.testing.IsolatedSchema;
import io.reviewloop.testing.LoopHandle;
import java.io.BufferedReader;
import java.io.StringReader;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/**
 * Tests a database that is behind GitHub, because it was restored from a backup. The test starts on the shared service,
 * so it saves a restart by running first in this package.
 */
class BackupRestoreTest extends ScenarioTestBase {
    private record TrackedLoop(FakePullRequest pr, LoopHandle loop) {
        /** Returns everything that was written to GitHub or paid for, except edits of the status comment. */
        List<Object> effects() {
            return List.of(
                    pr.head(),
                    pr.threads().stream().map(FakeThread::ourReplies).toList(),
                    pr.threads().stream().map(FakeThread::isResolved).toList(),
                    pr.copilot().requests(),
                    pr.worker().tasks("triage").size(),
                    pr.worker().tasks("fix").size());
        }

        List<Object> results() {
            return List.of(
                    loop.rounds().stream()
                            .map(round -> Arrays.asList(
                                    round.findings(),
                                    round.fixed(),
                                    round.declined(),
                                    round.escalated(),
                                    round.commit()))
                            .toList(),
                    statusComment(pr)
                            .lines()
                            .filter(line -> line.startsWith("|"))
                            .toList(),
                    CommentMarkers.answers(statusComment(pr)));
        }
    }

    private static CopilotScript.Review twoFindings() {
        return CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "Rename this."));
    }

    private FakePullRequest pullRequestWithTwoFindings() {
        var pr = pullRequest();
        pr.copilot().will(twoFindings());
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        return pr;
    }

    private TrackedLoop awaitingApproval(FakePullRequest pr) {
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        loop.reaches(LoopState.AWAITING_APPROVAL);
        return new TrackedLoop(pr, loop);
    }

    private void decide(TrackedLoop tracked, String words, String action) {
        var response = rig.api()
                .post(
                        "/api/v1/findings/%d/decision"
                                .formatted(tracked.loop().finding(words).id()),
                        Map.of("action", action, "rationale", "As agreed."));
        assertThat(response.status()).as(response.text()).isEqualTo(200);
    }

    /** One backup captures several loops, each at a different stage, so that the service restarts only once. */
    @Test
    void markersFillInWhatABackupLacksAndNothingThatWasStoppedOrRevokedComesBack() throws Exception {
        var pausePoint = new PausePoint();
        var waiting = pullRequest();
        waiting.worker().judges("Rename", "decline.style", "The name is clear.");
        var beforeReview = new TrackedLoop(waiting, registerAndAwaitReviewRequest(waiting));
        var prepared = awaitingApproval(pullRequestWithTwoFindings());
        var replaced = awaitingApproval(pullRequestWithTwoFindings());

        var escalating = pullRequest();
        escalating.copilot().will(CopilotScript.findings(on("a.txt", 1, "Redesign this.")));
        escalating.worker().judges("Redesign", "escalate.design", "That is the author's call.");
        var escalated = new TrackedLoop(escalating, register(escalating));
        escalated.loop().converges();

        var stopping = pullRequest();
        var stopped = new TrackedLoop(stopping, registerAndAwaitReviewRequest(stopping));

        var fixing = pullRequestWithTwoFindings();
        fixing.worker().fixes("Off by one", "Counted from one.", task -> {
            pausePoint.pauseHere();
            task.write("a.txt", "counted\n");
        });
        var inFixer = new TrackedLoop(fixing, register(fixing));
        pausePoint.awaitReached();
        JsonNode token = rig.api()
                .post("/api/v1/tokens", Map.of("name", "leaked", "scope", "FULL"))
                .json();

        var backup = new StringWriter();
        DatabaseDump.write(rig.bean(DataSource.class), backup);

        pausePoint.release();
        waiting.copilot().submit(twoFindings());
        prepared.loop().approve();
        // The change stored in the backup is rebuilt with one more fix, so its commit gets a different trailer.
        String first = replaced.loop().current().proposalId();
        decide(replaced, "Rename", "FIX");
        replaced.loop()
                .until(view -> view.proposalId() != null && !view.proposalId().equals(first));
        replaced.loop().approve();
        escalating.thread("Redesign").reply(teammate(), "/reviewloop fix");
        escalated
                .loop()
                .untilEvenIfEnded(
                        view -> view.state() == LoopState.CONVERGED && view.needsYou() == 0 && view.round() > 2);
        stopped.loop().act("stop");
        stopping.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        stopping.worker().judges("Rename", "decline.style", "The name is clear.");
        rig.api()
                .post("/api/v1/tokens/%d/revoke".formatted(token.at("/token/id").asLong()), "");
        List<TrackedLoop> finished = List.of(beforeReview, prepared, replaced, escalated, inFixer);
        finished.forEach(
                tracked -> assertThat(tracked.loop().converges().needsYou()).isZero());
        var effects = finished.stream().map(TrackedLoop::effects).toList();
        var results = finished.stream().map(TrackedLoop::results).toList();

        restore(backup.toString());

        LoopHandle.eventually(
                () -> assertThat(finished.stream().map(tracked -> tracked.loop().current()))
                        .allMatch(view -> view.state() == LoopState.CONVERGED && view.needsYou() == 0));
        rig.awaitRunningJobs();
        assertThat(finished.stream().map(TrackedLoop::effects)).isEqualTo(effects);
        for (TrackedLoop tracked : List.of(beforeReview, prepared, replaced, inFixer)) {
            assertThat(tracked.results()).isEqualTo(results.get(finished.indexOf(tracked)));
        }
        assertThat(escalated.loop().rounds().get(0).commit()).isEqualTo(new CommitId(escalating.head()));

        var refused =
                new ServiceRestClient(rig.api().url(), token.path("secret").asString()).get("/api/v1/loops");
        assertThat(refused.status()).isEqualTo(401);
        assertThat(refused.text()).contains("suspended");
        assertThat(stopped.loop().handsOff()).contains("restored from a backup");
        assertThat(stopping.worker().tasks("triage")).isEmpty();
        stopped.loop().resume().converges();
        assertThat(onlyReplyTo(stopping, "Rename")).contains("The name is clear.");
    }

    private void restore(String backup) throws Exception {
        rig.clearDatabase();
        var database = IsolatedSchema.create();
        DatabaseDump.restore(new BufferedReader(new StringReader(backup)), database.source(), false);
        rig.stop();
        rig.clock.advance(Duration.ofMinutes(5));
        rig.runWith(database.settings());
    }
}

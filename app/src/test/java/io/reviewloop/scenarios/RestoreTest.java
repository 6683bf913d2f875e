package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.backup.Dump;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Markers;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Samples;
import io.reviewloop.testing.SpareDatabase;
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

/** A database that is behind GitHub, because it came from a backup or was lost. */
class RestoreTest extends Scenario {
    private record Story(FakePullRequest pr, LoopHandle loop) {
        /** All that was written or paid for. Edits of the status comment are not counted. */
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
                    Markers.answers(statusComment(pr)));
        }
    }

    private static Script.Review twoFindings() {
        return Script.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "Rename this."));
    }

    private FakePullRequest reviewed() {
        var pr = pullRequest();
        pr.copilot().will(twoFindings());
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        return pr;
    }

    private Story awaitingApproval(FakePullRequest pr) {
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        loop.reaches(LoopState.AWAITING_APPROVAL);
        return new Story(pr, loop);
    }

    private void decide(Story story, String words, String action) {
        var answer = rig.api()
                .post(
                        "/api/v1/findings/%d/decision"
                                .formatted(story.loop().finding(words).id()),
                        Map.of("action", action, "rationale", "As agreed."));
        assertThat(answer.status()).as(answer.text()).isEqualTo(200);
    }

    /** One backup catches each loop at another point, so that the service is restarted only once. */
    @Test
    void markersFillInWhatABackupLacksAndNothingThatWasStoppedOrRevokedComesBack() throws Exception {
        var hold = new Hold();
        var waiting = pullRequest();
        waiting.worker().judges("Rename", "decline.style", "The name is clear.");
        var beforeReview = new Story(waiting, waitingOn(waiting));
        var prepared = awaitingApproval(reviewed());
        var replaced = awaitingApproval(reviewed());

        var escalating = pullRequest();
        escalating.copilot().will(Script.findings(on("a.txt", 1, "Redesign this.")));
        escalating.worker().judges("Redesign", "escalate.design", "That is the author's call.");
        var escalated = new Story(escalating, register(escalating));
        escalated.loop().converges();

        var stopping = pullRequest();
        var stopped = new Story(stopping, waitingOn(stopping));

        var fixing = reviewed();
        fixing.worker().fixes("Off by one", "Counted from one.", task -> {
            hold.here();
            task.write("a.txt", "counted\n");
        });
        var inFixer = new Story(fixing, register(fixing));
        hold.awaitReached();
        JsonNode token = rig.api()
                .post("/api/v1/tokens", Map.of("name", "leaked", "scope", "FULL"))
                .json();

        var backup = new StringWriter();
        Dump.write(rig.bean(DataSource.class), backup);

        hold.release();
        waiting.copilot().submit(twoFindings());
        prepared.loop().approve();
        // The change in the backup is made again with one more fix, and so gets another trailer.
        String first = replaced.loop().now().proposalId();
        decide(replaced, "Rename", "FIX");
        replaced.loop()
                .until(view -> view.proposalId() != null && !view.proposalId().equals(first));
        replaced.loop().approve();
        escalating.thread("Redesign").reply(teammate(), "/reviewloop fix");
        escalated.loop().later(view -> view.state() == LoopState.CONVERGED && view.needsYou() == 0 && view.round() > 2);
        stopped.loop().act("stop");
        stopping.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        rig.api()
                .post("/api/v1/tokens/%d/revoke".formatted(token.at("/token/id").asLong()), "");
        List<Story> finished = List.of(beforeReview, prepared, replaced, escalated, inFixer);
        finished.forEach(
                story -> assertThat(story.loop().converges().needsYou()).isZero());
        var effects = finished.stream().map(Story::effects).toList();
        var results = finished.stream().map(Story::results).toList();

        restore(backup.toString());

        LoopHandle.eventually(
                () -> assertThat(finished.stream().map(story -> story.loop().now()))
                        .allMatch(view -> view.state() == LoopState.CONVERGED && view.needsYou() == 0));
        rig.awaitRunningJobs();
        assertThat(finished.stream().map(Story::effects)).isEqualTo(effects);
        for (Story story : List.of(beforeReview, prepared, replaced, inFixer)) {
            assertThat(story.results()).isEqualTo(results.get(finished.indexOf(story)));
        }
        assertThat(escalated.loop().rounds().get(0).commit()).isEqualTo(new CommitId(escalating.head()));

        var refused = new ServiceClient(rig.api().url(), token.path("secret").asString()).get("/api/v1/loops");
        assertThat(refused.status()).isEqualTo(401);
        assertThat(refused.text()).contains("suspended");
        assertThat(stopped.loop().handsOff()).contains("restored from a backup");
        assertThat(stopping.worker().tasks("triage")).isEmpty();
        stopped.loop().resume().converges();
        assertThat(theReply(stopping, "Off by one")).startsWith("Fixed in");
    }

    private void restore(String backup) throws Exception {
        rig.forgetEverything();
        var database = SpareDatabase.create();
        Dump.restore(new BufferedReader(new StringReader(backup)), database.source(), false);
        rig.stop();
        rig.clock.advance(Duration.ofMinutes(5));
        rig.use(database.settings());
    }

    @Test
    void aFixThatIsKnownOnlyFromItsMarkerIsStillCheckedForReverts() {
        var pr = pullRequest();
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        register(pr).converges();
        rig.forgetEverything();
        pr.push(Map.of("b.txt", Samples.numberedLines(40)));

        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(loop.finding("leak").rule()).isEqualTo("rail.fix-reverted");
        assertThat(pr.thread("leak").isResolved()).isFalse();
        assertThat(pr.thread("Off by one").isResolved()).isTrue();
    }
}

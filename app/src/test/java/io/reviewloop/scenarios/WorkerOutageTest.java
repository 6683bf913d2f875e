package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.ScriptedWorker;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestRig;
import java.nio.file.Files;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Tests that no finding is decided when the worker gives no answer. */
class WorkerOutageTest extends ScenarioTestBase {
    private static boolean isAbout(ScriptedWorker.Task task, String kind, String words) {
        return task.kind().equals(kind)
                && task.input().path("findings").toString().contains(words);
    }

    private static long runs(FakePullRequest pr, String kind, String words) {
        return pr.worker().tasks(kind).stream()
                .filter(task -> isAbout(task, kind, words))
                .count();
    }

    private static void assertNoReplyPushOrNewReview(FakePullRequest pr) {
        assertThat(pr.threads())
                .allSatisfy(thread -> assertThat(thread.ourReplies()).isEmpty());
        assertThat(pr.copilot().requests()).isEqualTo(1);
        assertThat(pr.commits()).hasSize(1);
    }

    @Test
    void anOutageBlocksTheLoopWhichResumesWithoutRepeatingFinishedTasks() {
        var pr = pullRequest();
        pr.copilot()
                .will(CopilotScript.findings(IntStream.rangeClosed(1, 6)
                        .mapToObj(line -> on(line < 6 ? "a.txt" : "b.txt", line, "Point " + line))
                        .toArray(InlineComment[]::new)));
        pr.worker().isUnavailableFor(task -> isAbout(task, "triage", "Point 6"));
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("The worker is unavailable.");
        assertThat(statusComment(pr)).contains("The worker is unavailable");
        assertNoReplyPushOrNewReview(pr);

        // The fixer for b.txt is still running when the fixer for a.txt fails.
        pr.worker().fixes("Point 6", "Done.", task -> {
            LoopHandle.eventually(() -> assertThat(rig.count("(SELECT DISTINCT task FROM worker_failure) tasks"))
                    .isEqualTo(2));
            task.write("b.txt", "done\n");
        });
        pr.worker().isUnavailableFor(task -> isAbout(task, "fix", "Point 1"));
        LoopHandle.eventually(() -> assertThat(runs(pr, "fix", "Point 1")).isGreaterThan(1));
        assertNoReplyPushOrNewReview(pr);
        pr.worker().isUnavailableFor(task -> false);

        assertThat(loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED)
                        .needsYou())
                .isZero();
        assertThat(runs(pr, "triage", "Point 1")).isEqualTo(1);
        assertThat(runs(pr, "fix", "Point 6")).isEqualTo(1);
        assertThat(notificationsUpTo(loop, "loop.converged")).containsExactly("loop.blocked", "loop.converged");
    }

    @Test
    void afterTenTriesTheLoopHandsOffAndResumingTriagesAgain() {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.worker().isUnavailableFor(task -> {
            // Copies of the first failure stand for eight more tries, so that the second try is the tenth.
            rig.sql("""
                    INSERT INTO worker_failure (loop_id, run, task, kind, reason, output)
                    SELECT loop_id, run, task, kind, reason, output FROM worker_failure, generate_series(1, 8)""");
            return true;
        });
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("still unavailable after 10 tries");
        assertThat(pr.worker().tasks("triage")).hasSize(2);
        assertNoReplyPushOrNewReview(pr);

        pr.worker().isUnavailableFor(task -> false);
        assertThat(loop.resume().converges().needsYou()).isZero();
        assertThat(onlyReplyTo(pr, "Rename")).contains("The name is clear.");
    }

    @Test
    void aMalformedAnswerGetsOneRetryAndOnlyAFindingThatIsLeftOutIsEscalated() throws Exception {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        pr.worker().prints("triage", "No <b>credit</b> for " + TestRig.API_TOKEN);
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("The judge failed twice.").doesNotContain("credit");
        assertThat(pr.worker().tasks("triage"))
                .extracting(task -> task.input().path("prompt").asString().contains("second try"))
                .containsExactly(false, true);
        assertThat(textAt(dashboardClient().signedIn().open("/loops/" + loop.id()), ".note"))
                .contains("The worker's own output: No <b>credit</b> for ***");
        assertThat(statusComment(pr)).contains("failed twice").doesNotContain("credit");

        pr.worker().prints("triage", "{\"decisions\": []}");
        assertThat(loop.resume().handsOff()).contains("names none of the findings");
        assertNoReplyPushOrNewReview(pr);

        pr.worker().prints("triage", """
                {"decisions": [{"id": %d, "action": "DECLINE", "rule": "decline.style", "rationale": "It is closed."}]}""".formatted(loop.finding("leak").id()));
        var end = loop.resume().converges();
        assertThat(end.warnings()).noneMatch(warning -> warning.contains("own output"));
        assertThat(onlyReplyTo(pr, "leak")).contains("It is closed.");
        assertThat(onlyReplyTo(pr, "Off by one")).contains("left this finding out");
    }

    @Test
    void aFixersRetryStartsWithoutTheFirstTrysEdits() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().reports("Off by one", "ALMOST", "", task -> {
            task.write("a.txt", "half\n");
            pr.worker()
                    .fixes(
                            "Off by one",
                            "Done.",
                            retry -> retry.write(
                                    "a.txt", Files.readString(retry.worktree().resolve("a.txt")) + "done\n"));
        });

        assertThat(register(singleIteration(pr)).converges().needsYou()).isZero();
        assertThat(pr.file("a.txt")).startsWith("line 1\n").endsWith("done\n");
    }

    @Test
    void findingsThatWereEscalatedForAFailedWorkerAreTriagedAgainUnlessAPersonHasAnswered() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Point A"), on("b.txt", 1, "Point B"), on("c.txt", 1, "Point C")));
        pr.worker().judges("Point", "escalate.unsure", "The judge failed. The worker exited with code 1.");
        var loop = register(singleIteration(pr));
        assertThat(loop.converges().needsYou()).isEqualTo(3);
        rig.sql(
                "UPDATE finding SET rule = 'rail.fixer-blocked', rationale = 'The fixer failed. No.' WHERE path = 'b.txt'");
        stopMonitoring(loop);
        pr.thread("Point C").reply(teammate(), "I will look at this.");
        pr.worker().judges("Point", "decline.style", "It is taste.");

        register(singleIteration(pr)).converges();

        assertThat(pr.thread("Point A").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("It is taste.");
        assertThat(pr.thread("Point B").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("It is taste.");
        assertThat(pr.thread("Point C").ourReplies()).hasSize(1);
    }
}

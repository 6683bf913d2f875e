package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Proof;
import io.reviewloop.review.FixDetails.Reproduction.Outcome;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.ScriptedWorker;
import io.reviewloop.testing.LoopHandle;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests what is claimed about the test that comes with a fix, a fix that weakens tests, and ending without a clean review. */
class ReproductionTest extends ScenarioTestBase {
    private static final String RUNNER = """
            n=0; failed=0
            it() { n=$((n+1)); if eval "$2"; then echo "ok $n - $1"; else echo "not ok $n - $1"; failed=1; fi; }
            for file in tests/*.sh; do . "./$file"; done
            echo "1..$n"; exit $failed
            """;
    private static final String MARKUP = "charges @someone <b> $(touch x)";

    private FakePullRequest pullRequestWithTests() {
        return pullRequestOn(Map.of(
                ".github/reviewloop.yml", "verify: sh run.sh",
                "run.sh", RUNNER,
                "tests/old.sh", "it 'has a timetable' 'test -e a.txt'\n"));
    }

    private static void fix(ScriptedWorker.Task task, String file, String test, String check) throws IOException {
        task.replace(file, "line 3\n", "fixed\n");
        task.write("tests/" + file + ".sh", "it '%s' '%s'\n".formatted(test, check));
    }

    private long reproductionBuilds() {
        return rig.count("build_log WHERE subject = 'REPRODUCTION'");
    }

    @Test
    void twoBuildsServeEveryFindingAndATestThatPassesGetsOneMoreTry() throws Exception {
        var pr = pullRequestWithTests();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 3, "A wrong fare."), on("b.txt", 3, "A leak."), on("c.txt", 3, "A race.")));
        var elsewhere = List.of(Map.of("path", "a.txt", "line", 20), Map.of("path", "a.txt", "line", 30));
        pr.worker().fixes("fare", Map.of("summary", "Done.", "test", MARKUP, "alsoFixed", elsewhere), task -> {
            fix(task, "a.txt", MARKUP, "grep -q fixed a.txt");
            task.replace("a.txt", "line 20\n", "fixed too\n");
        });
        var secondTry = new PausePoint();
        pr.worker().fixes("leak", Map.of("summary", "Done.", "test", "closes it"), task -> {
            boolean retry = task.input().has("failure");
            if (retry) {
                secondTry.pauseHere();
            }
            fix(task, "b.txt", "closes it", retry ? "grep -q fixed b.txt" : "true");
        });
        pr.worker()
                .fixes(
                        "race",
                        Map.of("summary", "Done.", "test", "locks"),
                        task -> fix(task, "c.txt", "locks", "true"));

        LoopHandle loop = register(singleIteration(pr));
        secondTry.awaitReached();
        loop.act("pause");
        secondTry.release();
        rig.awaitRunningJobs();
        assertThat(reproductionBuilds()).isEqualTo(1);
        Proof proof = loop.resume().converges().proof();

        assertThat(reproductionBuilds()).isEqualTo(2);
        assertThat(rig.count("build_log WHERE subject = 'CHANGE'")).isEqualTo(1);
        assertThat(onlyReplyTo(pr, "fare"))
                .contains("also fixed at `a.txt:20`.", "reproduced by `charges @\u200Bsomeone <b> $(touch x)`, which");
        assertThat(onlyReplyTo(pr, "leak")).contains("reproduced by `closes it`, which failed before this commit.");
        assertThat(onlyReplyTo(pr, "race"))
                .contains("`locks` did not fail without the fix")
                .doesNotContain("reproduced");
        assertThat(pr.worker().tasks("fix").stream()
                        .map(task -> task.input().path("prompt").asString()))
                .allMatch(prompt -> prompt.contains("20: line 20"))
                .filteredOn(prompt -> prompt.contains("+it 'locks'"))
                .singleElement()
                .asString()
                .contains("Your test did not fail without the fix", "about these places:\na.txt:3\nb.txt:3\n</data>");
        assertThat(proof.reproduced()).extracting(Proof.ReproducedDefect::test).containsExactly(MARKUP, "closes it");
        assertThat(loop.finding("race").reproduction().outcome()).isEqualTo(Outcome.DID_NOT_FAIL);
        assertThat(loop.finding("fare").alsoFixed()).containsExactly("a.txt:20");
        LoopHandle.eventually(() -> assertThat(statusComment(pr)).contains("reproduced by `closes it`"));
        var page = dashboardClient().signedIn().open("/loops/" + loop.id());
        assertThat(textAt(page, "#proof")).contains("reproduced by " + MARKUP);
        assertThat(textAt(page, ".reproduction")).contains("Reproduced by " + MARKUP, "locks did not fail");
    }

    @Test
    void aReviewWithOnlyANitEndsTheLoopIfTheRepositoryAsks() throws Exception {
        var pr = pullRequestOn(Map.of(".github/reviewloop.yml", "converge-on: no-defects"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 3, "A longer name.")));
        pr.worker().judges("longer name", "decline.style", "It is short on purpose.");

        LoopHandle loop = register(pr);
        LoopView end = loop.converges();

        assertThat(end.round()).isEqualTo(1);
        assertThat(end.proof().findingsWithoutDefect())
                .containsExactly(loop.finding("longer name").id());
        assertThat(textAt(dashboardClient().signedIn().open("/loops/" + loop.id()), "#proof"))
                .contains("1 finding, which claimed no defect");
    }

    @Test
    void aFixThatDeletesATestWaitsForApprovalAndATestThatCannotLoadReproducesNothing() {
        var pr = pullRequestWithTests();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 3, "A wrong fare.")));
        pr.worker().fixes("fare", Map.of("summary", "Done.", "test", "charges"), task -> {
            task.write("fare.sh", "fare=3\n");
            task.write("tests/old.sh", ". ./fare.sh\nit 'charges' 'test $fare = 3'\n");
        });

        LoopHandle loop = register(singleIteration(pr));
        LoopView waiting = loop.reaches(LoopState.AWAITING_APPROVAL);

        assertThat(waiting.cause()).isEqualTo("weakened_tests");
        assertThat(waiting.reason()).contains("Deleted: has a timetable in tests/old.sh.");
        assertThat(pr.commits()).hasSize(1);
        assertThat(loop.approve().converges().proof().reproduced()).isEmpty();
        assertThat(onlyReplyTo(pr, "fare")).contains("`charges` was not seen to fail");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(reproductionBuilds()).isEqualTo(1);
    }
}

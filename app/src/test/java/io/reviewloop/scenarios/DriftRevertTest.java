package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.Round;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.SampleData;
import io.reviewloop.worker.Recap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Tests early recaps, and the verdicts that revert rounds or offer them as a separate patch. */
class DriftRevertTest extends ScenarioTestBase {
    /** Round 1 fixes a defect. The next two rounds each add a long file, which triggers an early recap. */
    private FakePullRequest driftingPullRequest(String rules) {
        var pr = pullRequestWithRules(rules);
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        for (String idea : List.of("framework", "registry")) {
            pr.copilot().will(CopilotScript.findings(on("b.txt", 1, "Add a " + idea)));
            pr.worker().fixes(idea, "Added it.", task -> task.write(idea + ".txt", (idea + "\n").repeat(130)));
        }
        return pr;
    }

    @Test
    void revertAndShipRevertsTheDriftedRoundsRepliesToTheirThreadsAndEndsTheLoop() {
        var pr = driftingPullRequest("verify: test -f a.txt\n");
        pr.worker().recaps("REVERT_AND_SHIP", "Machinery.", 2, 3);
        var loop = register(pr);

        LoopView end = loop.reaches(LoopState.SHIPPED);

        assertThat(end.proof())
                .extracting(Proof::revertedRounds, Proof::headOid)
                .containsExactly(List.of(2, 3), new CommitId(pr.head()));
        assertThat(end.reason())
                .startsWith("2 need you")
                .contains("of rounds 2, 3 are reverted", "The result is unreviewed");
        assertThat(pr.files()).containsExactly(".github/reviewloop.yml", "a.txt", "b.txt", "c.txt");
        assertThat(pr.file("a.txt")).startsWith("line 1 (fixed)");
        assertThat(commitSubjects(pr)).hasSize(5).last().asString().startsWith("Revert");
        assertThat(pr.thread("registry").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("reverted its fix", pr.head());
        assertThat(pr.threads()).extracting(FakeThread::isResolved).containsExactly(true, false, false);
        assertThat(pr.copilot().requests()).isEqualTo(3);
        assertThat(notificationsUpTo(loop, "loop.shipped")).containsOnlyOnce("loop.shipped");

        assertThat(register(pr).converges().round())
                .as("registering again goes on from there")
                .isEqualTo(4);
    }

    @Test
    void aHandOffOffersThePatchAndAPersonsRevertThatConflictsOrFailsPushesNothing(@TempDir Path folder)
            throws Exception {
        var pr = driftingPullRequest("verify: test ! -f entries.txt -o -f registry.txt\n");
        pr.worker().recaps("HAND_OFF", "This is a feature of its own.");
        var loop = register(pr);

        assertThat(loop.handsOff())
                .contains("recap at round 3", "reviewloop patch %d --rounds 2,3".formatted(loop.id()));
        var terminal = terminalIn(folder);
        terminal.run("patch", loop.id(), "--rounds", "2,3", "--output", "apart.patch")
                .exits(0);
        assertThat(terminal.run("recap", pr.url()).exits(0).out())
                .contains(
                        "Recap at round 3: hand-off, by the judge",
                        "| This is a feature of its own.",
                        "Sign of drift: Our commits touched 2 files");
        assertThat(terminal.run("revert", loop.id(), "--commit", "0000000")
                        .exits(1)
                        .err())
                .contains("Choose from these", pr.head().substring(0, 7));
        var am = new ProcessBuilder(
                        "sh",
                        "-ec",
                        "git init -q; git -c user.name=Dev -c user.email=dev@example.invalid -c commit.gpgsign=false am -q apart.patch")
                .directory(folder.toFile());
        assertThat(am.start().waitFor()).isZero();
        assertThat(folder.resolve("registry.txt")).hasContent("registry\n".repeat(130));

        DashboardClient dashboardClient = dashboardClient().signedIn();
        Document page = Jsoup.parse(dashboardClient.open("/loops/" + loop.id()).body());
        assertThat(page.select("#recap-3").text())
                .contains("Warning sign: Our commits touched 2 files outside the original diff", "See rounds 2, 3.");
        assertThat(dashboardClient
                        .open(page.selectFirst("a[download]").attr("href"))
                        .body())
                .contains("+registry");
        assertThat(page.select("input[name=revertRounds]").eachAttr("value")).containsExactly("1", "2", "3");

        String head =
                pr.push(Map.of("framework.txt", "the author builds on it\n", "entries.txt", "needs the registry\n"));
        dashboardClient.open("/");
        dashboardClient.submit(
                "/loops/%d/recap".formatted(loop.id()), "verdict=REVERT_AND_SHIP&revertRounds=2&revertRounds=3");
        assertThat(loop.handsOff()).contains("of round 2, conflicts", "Nothing was pushed");

        terminal.run("recap", loop.id(), "--verdict", "revert-and-ship", "--rounds", 3)
                .exits(0);
        assertThat(loop.handsOff()).contains("With our commits reverted", "fails", "Nothing was pushed");
        assertThat(pr.head()).isEqualTo(head);

        assertThat(loop.resume().converges().proof().headOid())
                .as("resuming overrules the verdict")
                .isEqualTo(new CommitId(head));
    }

    @Test
    void theAuthorsPushesAndMergesAreNotDriftAndEarlierRoundsAreRebuiltFromGitHub() {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        register(pr).converges();
        String fixCommit = pr.head();
        rig.clearDatabase();
        pr.repository().pushToMain(Map.of("upstream.txt", SampleData.numberedLines(500)));
        pr.mergeBase(Map.of("upstream.txt", SampleData.numberedLines(500)));
        pr.push(Map.of("theirs.txt", SampleData.numberedLines(500)));
        pr.copilot().submit(CopilotScript.findings(on("b.txt", 1, "Settled by hand.")));
        pr.thread("by hand").setResolved(true);
        IntStream.range(0, 6).forEach(round -> pr.copilot().submit(CopilotScript.clean()));
        pr.copilot().submit(CopilotScript.findings(on("theirs.txt", 1, "A leak.")));
        var loop = register(pr);
        loop.converges();

        assertThat(loop.recaps().get(0).signals()).hasSize(6).noneMatch(Recap.Signal::fired);
        JsonNode rounds = pr.worker().tasks("recap").get(0).input().path("rounds");
        assertThat(rounds.get(0).toString()).contains(fixCommit, "a.txt", "Off by one.", "FIX");
        assertThat(rounds.get(2).toString()).contains("Settled by hand.");
        assertThat(loop.rounds().subList(0, 3))
                .extracting(Round::findings, Round::fixed, Round::commit)
                .containsExactly(tuple(1, 1, new CommitId(fixCommit)), tuple(0, 0, null), tuple(1, 0, null));
    }
}

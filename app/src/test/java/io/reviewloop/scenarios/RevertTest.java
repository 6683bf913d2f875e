package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Round;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.Samples;
import io.reviewloop.testing.Visitor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Early gates, and the verdicts that take work back or set it apart. */
class RevertTest extends Scenario {
    /** Round 1 fixes a defect. The next three each add a file, which calls the gate. */
    private FakePullRequest thatDrifts(String rules) {
        var pr = pullRequestWithRules(rules);
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        for (String idea : List.of("framework", "registry", "factory")) {
            pr.copilot().will(Script.findings(on("b.txt", 1, "Add a " + idea)));
            pr.worker().fixes(idea, "Added it.", task -> task.write(idea + ".txt", (idea + "\n").repeat(30)));
        }
        return pr;
    }

    @Test
    void theDriftedRoundsAreRevertedVerifiedPushedAndToldAndTheLoopEnds() {
        var pr = thatDrifts("verify: test -f a.txt\n");
        pr.worker().recaps("REVERT_AND_SHIP", "Machinery.", 2, 3, 4);
        var loop = register(pr);

        LoopView end = loop.reaches(LoopState.SHIPPED);

        assertThat(end.proof())
                .extracting(Proof::revertedRounds, Proof::headOid)
                .containsExactly(List.of(2, 3, 4), new CommitId(pr.head()));
        assertThat(end.reason())
                .startsWith("3 need you")
                .contains("of rounds 2, 3, 4 are reverted", "has not reviewed");
        assertThat(pr.files()).containsExactly(".github/reviewloop.yml", "a.txt", "b.txt", "c.txt");
        assertThat(pr.file("a.txt")).startsWith("line 1 (fixed)");
        assertThat(subjects(pr)).hasSize(6).last().asString().startsWith("Revert");
        assertThat(pr.thread("registry").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("reverted its fix", pr.head());
        assertThat(pr.threads()).extracting(FakeThread::isResolved).containsExactly(true, false, false, false);
        assertThat(pr.copilot().requests()).isEqualTo(4);
        assertThat(notificationsUpTo(loop, "loop.shipped")).containsOnlyOnce("loop.shipped");

        assertThat(register(pr).converges().round())
                .as("registering again goes on from there")
                .isEqualTo(5);
    }

    @Test
    void aHandOffOffersThePatchAndAPersonsRevertThatConflictsOrFailsPushesNothing(@TempDir Path folder)
            throws Exception {
        var pr = thatDrifts("verify: test ! -f factory.txt -o -f framework.txt\n");
        pr.worker().recaps("HAND_OFF", "This is a feature of its own.");
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("recap at round 4", loop.path() + "/patch?rounds=2,3,4");
        Files.writeString(
                folder.resolve("apart.patch"),
                rig.api().get(loop.path() + "/patch?rounds=2,3,4").text());
        var am = new ProcessBuilder(
                        "sh",
                        "-ec",
                        "git init -q; git -c user.name=Dev -c user.email=dev@example.invalid -c commit.gpgsign=false am -q apart.patch")
                .directory(folder.toFile());
        assertThat(am.start().waitFor()).isZero();
        assertThat(folder.resolve("registry.txt")).hasContent("registry\n".repeat(30));

        Visitor visitor = visitor().signedIn();
        Document page = Jsoup.parse(visitor.open("/loops/" + loop.id()).body());
        assertThat(page.select("#recap-4").text())
                .contains("Fired: Our commits touched 3 files outside the original diff", "See rounds 2, 3, 4.");
        assertThat(visitor.open(page.selectFirst("a[download]").attr("href")).body())
                .contains("+registry");
        assertThat(page.select("input[name=revertRounds]").eachAttr("value")).containsExactly("1", "2", "3", "4");

        String head = pr.push(Map.of("registry.txt", "the author builds on it\n"));
        visitor.open("/");
        visitor.submit("/loops/%d/recap".formatted(loop.id()), "verdict=REVERT_AND_SHIP&revertRounds=3&revertRounds=4");
        assertThat(loop.handsOff()).contains("of round 3, conflicts", "Nothing was pushed");

        loop.act("recap", Map.of("verdict", "REVERT_AND_SHIP", "revertRounds", List.of(2)));
        assertThat(loop.handsOff()).contains("With our commits reverted", "fails", "Nothing was pushed");
        assertThat(pr.head()).isEqualTo(head);

        assertThat(loop.resume().converges().proof().headOid())
                .as("resuming overrules the verdict")
                .isEqualTo(new CommitId(head));
    }

    @Test
    void theAuthorsPushesAndMergesAreNotOurDriftAndEarlierRoundsAreRebuilt() {
        var pr = pullRequest();
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        register(pr).converges();
        String ours = pr.head();
        rig.forgetEverything();
        pr.repository().pushToMain(Map.of("upstream.txt", Samples.numberedLines(500)));
        pr.mergeBase(Map.of("upstream.txt", Samples.numberedLines(500)));
        pr.push(Map.of("theirs.txt", Samples.numberedLines(500)));
        pr.copilot().submit(Script.findings(on("b.txt", 1, "Settled by hand.")));
        pr.thread("by hand").setResolved(true);
        IntStream.range(0, 6).forEach(round -> pr.copilot().submit(Script.clean()));
        pr.copilot().submit(Script.findings(on("theirs.txt", 1, "A leak.")));
        var loop = register(pr);
        loop.converges();

        assertThat(loop.recaps().get(0).signals()).hasSize(6).noneMatch(Recap.Signal::fired);
        JsonNode rounds = pr.worker().tasks("recap").get(0).input().path("rounds");
        assertThat(rounds.get(0).toString()).contains(ours, "a.txt", "Off by one.", "FIX");
        assertThat(rounds.get(2).toString()).contains("Settled by hand.");
        assertThat(loop.rounds().subList(0, 3))
                .extracting(Round::findings, Round::fixed, Round::commit)
                .containsExactly(tuple(1, 1, new CommitId(ours)), tuple(0, 0, null), tuple(1, 0, null));
    }
}

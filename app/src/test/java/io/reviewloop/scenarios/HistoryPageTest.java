package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests that a loop's page tells all that happened, in plain words. */
class HistoryPageTest extends ScenarioTestBase {
    private static final String INTERNAL_WORDS =
            "rail\\.|fix\\.defect|decline\\.|escalate\\.|[A-Z]+_[A-Z]+|\\b(FIX|DECLINE|ESCALATE|AUTO|APPROVE)\\b|Exception|/api/|(?i:loop|finding) \\d|<!--";

    private DashboardClient person;

    @BeforeEach
    void signIn() throws Exception {
        person = dashboardClient().signedIn();
    }

    @Test
    void aPartialFixALaterFixAndItsRevertEachAppearWhereTheyHappened() throws Exception {
        var pr = pullRequestWithRules("verify: 'true'");
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().reports("Off by one", "PARTIAL", "The first half.", task -> {
            for (String file : List.of("a.txt", "b.txt", "c.txt")) {
                task.replace(file, "line 1\n", "first\n");
            }
        });
        var loop = register(pr);
        loop.converges();
        String partial = pr.head().substring(0, 7);
        long finding = loop.finding("Off by one").id();
        assertThat(page(loop).select(".finding > summary").text()).startsWith("Partly fixed");
        assertThat(page(loop).select("#standing").text()).containsOnlyOnce("needs you");

        pr.worker().fixes("Off by one", "The second half.", task -> task.replace("a.txt", "line 30\n", "second\n"));
        person.submit("/findings/%d/decision".formatted(finding), "action=FIX&rationale=");
        loop.convergesAgainAt(3);
        String later = pr.head().substring(0, 7);
        person.submit("/loops/%d/revert".formatted(loop.id()), "commit=" + pr.head());
        loop.convergesAgainAt(4);

        Document page = page(loop);
        assertThat(page.select("#round-1 .files a").eachText()).containsExactly("a.txt", "b.txt", "c.txt");
        assertThat(page.select("#round-1 .commit").text())
                .contains(
                        "Pushed Commit " + partial,
                        "Partly fixes a.txt:1. The first half.",
                        "Verified",
                        "Passed Build with the change");
        assertThat(page.select("#round-2 .commit").text())
                .contains("Reverted Commit " + later, "Fixes a.txt:1, from round 1. The second half. Reverted by");
        assertThat(page.select("#round-2 tr.added").text()).isEqualTo("30 +second");
        assertThat(page.select("#round-3 .commit").text())
                .contains("Revert " + pr.head().substring(0, 7), "Reverts %s, of round 2".formatted(later));
        assertThat(page.select("#round-3 tr.removed").text()).isEqualTo("30 -second");
        assertThat(page.select("#finding-%d .fixes li".formatted(finding)).eachText())
                .satisfiesExactly(
                        first -> assertThat(first).startsWith("Partly fixed in " + partial),
                        second -> assertThat(second)
                                .startsWith("Fixed in " + later)
                                .contains("Reverted by"));
        assertThat(page.select("main a[href^=#]").eachAttr("href"))
                .allMatch(link -> page.getElementById(link.substring(1)) != null);
        assertThat(page.select("#revert")).isNotEmpty();

        rig.sql("UPDATE change SET fixes = NULL, last_build_id = NULL, commit_message = NULL");
        assertThat(page(loop).select("#round-2 .commit").text())
                .as("what an earlier release stored")
                .contains(
                        "+second",
                        "summary was not recorded",
                        "message was not recorded",
                        "whole log was not recorded");

        pr.merge();
        loop.untilEvenIfEnded(view -> view.state() == LoopState.CLOSED);
        assertMerged(loop);
    }

    @Test
    void aDryRunShowsWhatARealRunThenWritesAndAMergeClosesALoopThatIsNotPolled() throws Exception {
        var pr = github.createRepository("ci/history", Map.of("README.md", "# Ferry\n"))
                .openPullRequest("fix: fares", Map.of("a.txt", SampleData.numberedLines(9)));
        pr.checks().always("build", head -> Optional.empty());
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."),
                        on("a.txt", 5, "Rename this."),
                        on("a.txt", 9, "Redesign this.")));
        pr.worker().judges("Rename", "decline.style", "__init__ sets it; a*b*c");
        pr.worker().judges("Redesign", "escalate.design", "Yours.");
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "DRY_RUN"));
        loop.reaches(LoopState.STOPPED);

        Document page = page(loop);
        assertThat(page.select(".reply .comment .prose").eachText())
                .containsExactly("Off by one.", "Rename this.", "Redesign this.");
        assertThat(page.select(".reply .answer").get(1).text()).contains("__init__ sets it; a*b*c", "Fix it instead");
        assertThat(page.select(".finding .why").get(1).text())
                .isEqualTo("Only a matter of style. __init__ sets it; a*b*c");
        assertThat(page.select(".resolves li").eachText())
                .containsExactly("a.txt:1 Off by one.", "a.txt:5 Rename this.");
        assertThat(page.select(".status-comment").text()).contains("Needs you a.txt:9");
        assertThat(page.select(".status-comment td").eachText()).endsWith("3", "1", "1", "1", "(the new commit)");
        String message = page.expectFirst(".proposal .message").wholeText();
        assertThat(pr.mutations()).isEmpty();

        person.submit(page.select(".reply form").get(2).attr("action"), "action=DECLINE&rationale=Later.");
        loop.untilEvenIfEnded(view -> view.state() == LoopState.STOPPED && view.needsYou() == 0);
        page = page(loop);
        assertThat(page.select(".resolves li")).hasSize(3);

        register(Map.of("pullRequest", pr.url(), "mode", "AUTO")).converges();
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(pr.commits().get(1).message()).isEqualToIgnoringWhitespace(message);
        assertThat(page(loop).expectFirst(".commit .message").wholeText()).isEqualTo(message);
        assertThat(pr.threads()).allMatch(FakeThread::isResolved);
        assertThat(page(loop).select("main").text())
                .contains("Left to the checks")
                .doesNotContainPattern("no (verify )?command");

        pr.merge();
        rig.clock.advance(Duration.ofMinutes(2));
        assertThat(page(loop).select("#closing, #controls").text()).startsWith("The pull request is no longer open");
        assertThat(loop.current().state()).as("opening a page changes nothing").isEqualTo(LoopState.CONVERGED);
        rig.closeLoopsOfClosedPullRequests();
        assertMerged(loop);
    }

    private void assertMerged(LoopHandle loop) throws Exception {
        Document page = page(loop);
        assertThat(page.select("#standing").text()).startsWith("Closed The pull request was merged.");
        assertThat(page.select("#asks, #revert, .pill.yours")).isEmpty();
        assertThat(loop.current().needsYou()).isZero();
        assertThat(loop.current().proof()).isNotNull();
    }

    private Document page(LoopHandle loop) throws Exception {
        Document page = Jsoup.parse(person.open("/loops/" + loop.id()).body());
        assertThat(page.select("main").text()).contains("Rounds").doesNotContainPattern(INTERNAL_WORDS);
        return page;
    }
}

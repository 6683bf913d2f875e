package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.review.Action;
import io.reviewloop.review.Attribution;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.TestTerminal;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests the service with the rules worker, which uses no model. */
class RulesWorkerScenarioTest extends ScenarioTestBase {
    private static final Map<String, String> TAKES_SUGGESTIONS = Map.of(
            ".github/reviewloop.yml", "suggestions: verified\nverify: true\n", ".gitattributes", "* text eol=lf\n");

    @BeforeEach
    void useTheRulesWorker() {
        rig.changeSettings("reviewloop.worker.kind=rules");
    }

    private static InlineComment suggest(String path, int first, int last, String lines) {
        return new InlineComment(path, first, last, "This is wrong.\n\n````suggestion\n" + lines + "````");
    }

    @Test
    void eachSuggestionLandsOnItsLinesAndEveryOtherByteIsKept() {
        var pr = repository(TAKES_SUGGESTIONS)
                .openPullRequest(
                        "Edit",
                        Map.of(
                                "two.txt", "one\ntwo\nthree\nfour\nfive\n",
                                "crlf.txt", "\uFEFFone\r\ntwo\r\nthree\r\n",
                                "no end.txt", "one\ntwo",
                                "nested.md", "Run it:\nTODO\n",
                                "empty.txt", "one\ntwo\nthree\n"));
        pr.copilot()
                .submit(CopilotScript.findings(
                        suggest("two.txt", 1, 2, "1\n1.5\n2\n"),
                        suggest("two.txt", 4, 4, "\tvier ü\n"),
                        new InlineComment("crlf.txt", 1, 1, "Wrong.\r\n```suggestion\r\nuno\r\neins\r\n```"),
                        suggest("no end.txt", 2, 2, "2\n2.5\n"),
                        suggest("nested.md", 2, 2, "```sh\nmake\n```\n"),
                        suggest("empty.txt", 2, 2, "")));

        assertThat(register(singleIteration(pr)).converges().needsYou()).isZero();

        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.commits().get(1).message()).startsWith("Address review round 1\n");
        assertThat(pr.file("two.txt")).isEqualTo("1\n1.5\n2\nthree\n\tvier ü\nfive\n");
        assertThat(pr.file("crlf.txt")).isEqualTo("\uFEFFuno\r\neins\r\ntwo\r\nthree\r\n");
        assertThat(pr.file("no end.txt")).isEqualTo("one\n2\n2.5");
        assertThat(pr.file("nested.md")).isEqualTo("Run it:\n```sh\nmake\n```\n");
        assertThat(pr.file("empty.txt")).isEqualTo("one\nthree\n");
    }

    @Test
    void aSuggestionFollowsItsLinesAndOneThatDoesNotFitGoesToAPersonWithTheReason() {
        var pr = repository(TAKES_SUGGESTIONS)
                .openPullRequest(
                        "Edit",
                        Map.of(
                                "moved.txt", "one\ntwo\nthree\nfour\n",
                                "places.txt", "one\ntwo\nthree\nfour\n",
                                "overlap.txt", "one\ntwo\nthree\n",
                                "a.md", "Run it:\nTODO\n",
                                "a.js", "if (a) {\n  b();\n}\n"));
        pr.copilot()
                .submit(CopilotScript.findings(
                        suggest("moved.txt", 2, 2, "2\n"),
                        suggest("moved.txt", 4, 4, "changed meanwhile\n"),
                        suggest("places.txt", 1, 1, "1\n").at(InlineComment.Place.WHOLE_FILE),
                        suggest("places.txt", 2, 2, "2\n").at(InlineComment.Place.DELETED_LINES),
                        suggest("places.txt", 3, 4, "3\n4\n").at(InlineComment.Place.BOTH_SIDES),
                        suggest("overlap.txt", 1, 2, "first\n"),
                        suggest("overlap.txt", 2, 3, "second\n"),
                        on("a.md", 2, "Unfinished.\n```suggestion\n```sh\nmake\n```\n```"),
                        suggest("a.js", 2, 2, "  c();\n}\n")));
        pr.push(Map.of("moved.txt", "zero\none\ntwo\nthree\nthe author's four\n"));
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("6 findings");

        assertThat(loop.rounds().get(0).files()).containsExactlyInAnyOrder("moved.txt", "overlap.txt");
        assertThat(pr.file("moved.txt")).isEqualTo("zero\none\n2\nthree\nthe author's four\n");
        assertThat(pr.file("overlap.txt")).isEqualTo("first\nthree\n");
        assertThat(loop.finding("changed meanwhile").rationale()).contains("no longer fits");
        assertThat(loop.finding("second").action()).isEqualTo(Action.ESCALATE);
        assertThat(loop.finding("Unfinished").rationale()).contains("clear start, content and end");
        assertThat(loop.finding("c();").rationale()).contains("would leave a bracket unmatched");
    }

    @Test
    void peopleAreToldWhatToExpectBeforeTheyRegisterAndTheStatusCommentSaysItOnce() throws Exception {
        assertThat(rig.api().get("/api/v1/worker").json().path("hasModel").asBoolean(true))
                .isFalse();
        assertThat(textAt(dashboardClient().signedIn().open("/"), "#add")).contains("No model", "still paid for");
        var pr = pullRequest();
        pr.copilot()
                .will(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak."), on("c.txt", 1, "A race.")));
        TestTerminal terminal = terminalIn(rig.dataFolder());
        terminal.interactive = true;

        assertThat(terminal.start("add", pr.url()).types("n\n").exits(1).out()).contains("No model", "[y/N]");
        assertThat(rig.count("loop")).isZero();
        terminal.start("add", pr.url()).types("y\n").exits(0);
        var loop = register(pr);
        loop.handsOff();

        assertThat(statusComment(pr)).containsOnlyOnce("model").contains("Off by one.", "A leak.", "A race.");
        assertThat(loop.finding("A leak").decidedBy()).isEqualTo(new Attribution("rules", null, false));
    }

    @Test
    void spellingAndStyleAreHandledAndOtherFindingsWaitForAModel() {
        var pr = repository(Map.of("README.md", "# Ferry\n"))
                .openPullRequest(
                        "Edit", Map.of("guide.md", "You recieve a ticket.\n", "fare.py", "x = 1\nfare = x / 0\n"));
        pr.copilot()
                .will(CopilotScript.findings(
                        on("guide.md", 1, "Typo.\n```suggestion\nYou receive a ticket.\n```"),
                        on("fare.py", 1, "[nitpick] Consider a more descriptive name."),
                        on("fare.py", 2, "This divides by zero.\n```suggestion\nfare = x\n```")));
        var loop = register(pr);

        assertThat(loop.current().warnings()).anyMatch(warning -> warning.contains("No model"));
        assertThat(loop.handsOff()).contains("no model", "1 finding", "reviewloop.worker.command");
        assertThat(pr.file("guide.md")).isEqualTo("You receive a ticket.\n");
        assertThat(pr.threads())
                .extracting(
                        FakeThread::isResolved, thread -> thread.ourReplies().size())
                .containsExactly(tuple(true, 1), tuple(true, 1), tuple(false, 0));
        assertThat(pr.copilot().requests()).isEqualTo(1);

        pr.worker().judges("divides", "decline.style", "It is only an example.");
        rig.changeSettings("reviewloop.worker.kind=auto");
        assertThat(loop.resume().converges().needsYou()).isZero();
        assertThat(onlyReplyTo(pr, "divides")).contains("It is only an example.");
    }

    @Test
    void resumingLeavesAFindingWithNoThreadToThePerson() {
        var pr = pullRequest();
        pr.copilot().will(sampleReview("13-c-one-missed-zero-width.md"));
        var loop = register(pr);
        assertThat(loop.handsOff()).contains("no model");

        assertThat(loop.resume().converges().proof().escalated())
                .containsExactly(loop.finding("low tide").id());
        assertThat(statusComment(pr)).contains("Needs you", "src/tides/window.ts:53");
        ServiceRestClient.Response fix = rig.api()
                .post("/api/v1/findings/" + loop.finding("low tide").id() + "/decision", Map.of("action", "FIX"));
        assertThat(fix.status()).isEqualTo(409);
        assertThat(fix.detail()).contains("cannot make this fix");
    }
}

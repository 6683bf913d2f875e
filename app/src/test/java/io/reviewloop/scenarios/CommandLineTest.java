package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class CommandLineTest extends ScenarioTestBase {
    private static final String HOSTILE = "\033[2J\033]0;owned\007\u009b1m\u202e";
    private static final String CONTROL_CHARACTER = "[\\p{Cc}\\p{Cf}&&[^\\r\\n]]";

    @TempDir
    Path folder;

    private TestTerminal terminal;

    @BeforeEach
    void openTerminal() {
        terminal = terminalIn(folder);
    }

    @Test
    void aLoopIsAddedListedAndControlledByIdShortNameOrUrl() {
        addLoopInAnotherRepository(LoopState.PAUSED);
        var pr = pullRequestWithSilentCopilot();
        String shortName = pr.repository().name() + "#1";

        JsonNode added = terminal.run("add", pr.url(), "--effort", "lite", "--json")
                .exits(0)
                .json();
        long id = added.path("id").asLong();

        assertThat(added.path("effort").asString()).isEqualTo("LITE");
        assertThat(terminal.run("pause", id).exits(0).out()).contains("Loop " + id, "paused");
        assertThat(terminal.run(
                                "list",
                                "--state",
                                "paused",
                                "--repository",
                                pr.repository().name())
                        .exits(0)
                        .out())
                .hasLineCount(2)
                .contains(shortName, "Add the timetable");
        assertThat(terminal.run("resume", shortName.toUpperCase(Locale.ROOT))
                        .exits(0)
                        .out())
                .contains("active");
        terminal.run("stop", " " + pr.url() + "/files?w=1#diff ").exits(0);
        assertThat(terminal.run("stop", id).exits(1).err()).contains("has ended as stopped");
        terminal.run("wait", id).exits(5);
        assertThat(terminal.run("status", pr.repository().name() + "#2")
                        .exits(1)
                        .err())
                .contains("has no loop", "reviewloop add");
    }

    @Test
    void addingARunningLoopWithDifferentOptionsIsAnError() {
        var pr = pullRequestWithSilentCopilot();
        register(pr);

        terminal.run("add", pr.url()).exits(0);
        assertThat(terminal.run("add", pr.url(), "--single-iteration").exits(1).err())
                .contains("keeps its own options");
    }

    @Test
    void withNoArgumentCommandsUseTheCurrentBranchsPullRequest() throws IOException {
        var repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.openReleasePullRequest(Map.of("a.txt", "a\n"));
        var pr = repository.openPullRequest("Mine", Map.of("b.txt", "b\n"));
        repository.openFromFork("A fork's", Map.of("c.txt", "c\n"), true);
        assertThat(terminal.run("add").exits(1).err()).contains("No git branch");

        git("init", "--initial-branch=my-name-for-it");
        git("remote", "add", "hub", "git@127.0.0.1:" + repository.name() + ".git");
        git("config", "branch.my-name-for-it.remote", "hub");
        git("config", "branch.my-name-for-it.merge", "refs/heads/feature/2");
        assertThat(terminal.run("add").exits(0).out()).contains("#2  Mine");
        terminal.run("wait").exits(0);
        pr.merge();
        rig.closeLoopsOfClosedPullRequests();
        assertThat(terminal.run("status").exits(0).out()).contains("#2  Mine");
        assertThat(terminal.run("wait").exits(0).out()).contains("closed", "The pull request was merged.");

        git("config", "branch.my-name-for-it.merge", "refs/heads/main");
        assertThat(terminal.run("add").exits(1).err())
                .as("main is only where it began")
                .contains("no pull request from the branch my-name-for-it");
        git("config", "branch.my-name-for-it.merge", "refs/heads/feature/3");
        assertThat(terminal.run("add").exits(1).err()).contains("no pull request from the branch feature/3");
        git("remote", "set-url", "hub", "https://me:secret@forge.example/" + repository.name());
        assertThat(terminal.run("add").exits(1).err())
                .contains("is on forge.example")
                .doesNotContain("secret");
    }

    @Test
    void waitTellsAHandOffAndATimeOutApart() {
        var refused = pullRequest();
        refused.copilot().will(new CopilotScript.Rejection("ACTOR_INELIGIBLE"));
        long handedOff = register(refused).id();
        long running = register(pullRequestWithSilentCopilot()).id();

        assertThat(terminal.run("wait", running, "--timeout", "1s").exits(6).err())
                .contains("Gave up after 1 second");
        assertThat(terminal.run("wait", handedOff).exits(4).out()).contains("handed-off");
    }

    @Test
    void waitSurvivesAServiceRestartOnAnotherPort() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);
        var waiting = terminal.start("wait", loop.id(), "--json").awaitOutput("round 0  active");

        rig.stop();
        try {
            waiting.awaitOutput("does not answer");
            assertThat(terminal.run("list").exits(1).err()).contains("No ReviewLoop service is running");
            pr.copilot().submit(CopilotScript.clean());
        } finally {
            rig.start();
        }

        assertThat(waiting.exits(0).json().path("state").asString()).isEqualTo("CONVERGED");
        assertThat(waiting.json().path("cause").asString()).isEqualTo("converged");
    }

    @Test
    void anEscalationIsPrintedWithoutControlCharactersAndCanBeDecided() {
        var pr =
                repository(Map.of("README.md", "# Ferry\n")).openPullRequest("Title" + HOSTILE, Map.of("a.txt", "a\n"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Split the module." + HOSTILE)));
        pr.worker().judges("Split", "escalate.design", "That is a design choice.");
        var loop = register(pr);

        String shown = terminal.run("wait", loop.id()).exits(3).out();
        long finding = loop.finding("Split").id();
        var status = terminal.run("status", loop.id(), "--json").exits(0);

        assertThat(shown).contains("Finding " + finding + "  a.txt:1", "Title^[[2J", "design choice");
        assertThat(status.json().path("cause").asString()).isEqualTo("converged");
        assertThat(terminal.run("list", "--json")
                        .exits(0)
                        .json()
                        .at("/items/0/cause")
                        .asString())
                .isEqualTo("converged");
        assertThat(status.json().at("/findingsNeedingYou/0/body").asString()).endsWith(HOSTILE);
        assertThat(shown + status.out() + terminal.run("list").exits(0).out()).doesNotContainPattern(CONTROL_CHARACTER);

        terminal.run("decide", finding, "decline", "It stays whole.").exits(0);
        terminal.run("wait", loop.id()).exits(0);
        assertThat(pr.thread("Split").ourReplies()).last().asString().contains("It stays whole");
    }

    @Test
    void aRoundIsPushedOnlyAfterConfirmationOfTheProposalThatWasShown() {
        var pr = pullRequest();
        pr.worker().fixes("Off by one", "Mended.", task -> task.replace("a.txt", "line 1\n", "one" + HOSTILE + "\n"));
        var loop = awaitingApproval(pr);
        String proposal = loop.current().proposalId();

        assertThat(terminal.run("status", loop.id()).exits(0).out()).contains("Proposal " + proposal);
        assertThat(terminal.run("approve", loop.id()).exits(1).out())
                .contains("+one^[[2J", "Reply to finding", "[y/N]")
                .doesNotContainPattern(CONTROL_CHARACTER);
        assertThat(terminal.run("approve", loop.id(), "--show", "--json")
                        .exits(0)
                        .json()
                        .path("id")
                        .asString())
                .isEqualTo(proposal);
        assertThat(pr.commits()).hasSize(1);

        var asking = terminal.start("approve", loop.id()).awaitOutput("[y/N]");
        pr.push(Map.of("d.txt", "d\n"));
        loop.until(now -> now.proposalId() != null && !now.proposalId().equals(proposal));
        asking.types("y\n").exits(1);
        terminal.run("approve", loop.id(), "--proposal", proposal).exits(1);
        assertThat(pr.commits()).hasSize(2);

        terminal.start("approve", loop.id()).types("y\n").exits(0);
        LoopHandle.eventually(() -> assertThat(pr.commits()).hasSize(3));
    }

    private LoopHandle awaitingApproval(FakePullRequest pr) {
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        JsonNode added = terminal.run("add", pr.url(), "--mode", "approve", "--json")
                .exits(0)
                .json();
        var loop = rig.loop(added.path("id").asLong());
        loop.reaches(LoopState.AWAITING_APPROVAL);
        return loop;
    }

    private void git(String... arguments) throws IOException {
        var git = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile());
        git.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        assertThat(git.start().onExit().join().exitValue()).isZero();
    }
}

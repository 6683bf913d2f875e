package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class ApproveAndDryRunModesTest extends ScenarioTestBase {
    private FakePullRequest withAFixAndADecline() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        return pr;
    }

    private ServiceRestClient.Response respondToProposal(LoopHandle loop, String action, String proposalId) {
        return rig.api().post(loop.path() + "/" + action, Map.of("proposalId", proposalId));
    }

    private ProposalView proposal(LoopHandle loop) {
        return JsonMapper.shared()
                .readValue(rig.api().get(loop.path() + "/proposal").text(), ProposalView.class);
    }

    private static String nextProposal(LoopHandle loop, String after) {
        return loop.until(view -> view.state() == LoopState.AWAITING_APPROVAL
                        && !view.proposalId().equals(after))
                .proposalId();
    }

    @Test
    void aRoundIsWrittenOnlyAfterApprovalAndExactlyAsProposed() {
        var pr = withAFixAndADecline();
        pr.copilot().will(CopilotScript.findings(on("c.txt", 1, "Rename that.")));
        var loop = register(pr, Mode.APPROVE);

        String first = nextProposal(loop, "");
        ProposalView shown = proposal(loop);
        assertThat(shown.diff()).contains("+line 1 (fixed)");
        assertThat(pr.mutations()).isEmpty();
        assertThat(pr.commits()).hasSize(1);
        assertThat(respondToProposal(loop, "approve", first).status()).isEqualTo(200);

        String second = nextProposal(loop, first);
        assertThat(onlyReplyTo(pr, "Off by one"))
                .startsWith(shown.replies().get(0).text().replace("(the new commit)", pr.head()));
        assertThat(onlyReplyTo(pr, "Rename this"))
                .startsWith(shown.replies().get(1).text());
        assertThat(pr.thread("Rename that").ourReplies())
                .as("a round with no diff waits too")
                .isEmpty();
        assertThat(respondToProposal(loop, "approve", first).status()).isEqualTo(409);
        respondToProposal(loop, "approve", second);

        loop.converges();
        assertThat(notificationsUpTo(loop, "loop.converged"))
                .containsExactly("loop.awaiting_approval", "loop.awaiting_approval", "loop.converged");
    }

    @Test
    void aProposalExpiresWhenTheHeadMovesBeforeItsApprovalOrItsPush() {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.APPROVE);
        String first = nextProposal(loop, "");

        pr.push(Map.of("d.txt", "the author's\n"));
        assertThat(respondToProposal(loop, "approve", first).detail()).contains("expired");
        String second = nextProposal(loop, first);

        github.faults().before(FaultInjector.PUSH, () -> pr.push(Map.of("e.txt", "the author's\n")));
        assertThat(respondToProposal(loop, "approve", second).status()).isEqualTo(200);
        String third = nextProposal(loop, second);
        assertThat(pr.commits()).extracting(FakePullRequest.Commit::author).containsOnly("Author");
        assertThat(pr.mutations()).isEmpty();

        respondToProposal(loop, "approve", third);
        loop.converges();
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void aNewFindingJoinsTheProposalAndADeclinedFixLeavesIt() {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.APPROVE);
        String first = nextProposal(loop, "");

        pr.copilot().submit(CopilotScript.findings(on("a.txt", 20, "A leak.")));
        String second = nextProposal(loop, first);
        assertThat(proposal(loop).diff()).contains("+line 1 (fixed)", "+line 20 (fixed)");
        assertThat(proposal(loop).replies()).hasSize(3);

        rig.api()
                .post(
                        "/api/v1/findings/%d/decision"
                                .formatted(loop.finding("Off by one").id()),
                        Map.of("action", "DECLINE", "rationale", "No."));
        nextProposal(loop, second);
        assertThat(proposal(loop).diff()).containsOnlyOnce("(fixed)").contains("+line 20 (fixed)");
    }

    @Test
    void rejectingDiscardsTheRoundAndPauses(@TempDir Path folder) {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.APPROVE);
        String first = nextProposal(loop, "");

        assertThat(terminalIn(folder)
                        .run("approve", loop.id(), "--reject")
                        .exits(0)
                        .out())
                .contains("paused");
        assertThat(loop.current().state()).isEqualTo(LoopState.PAUSED);
        assertThat(respondToProposal(loop, "approve", first).status()).isEqualTo(409);

        nextProposal(loop.resume(), first);
        assertThat(pr.worker().tasks("fix")).hasSize(2);
        assertThat(pr.mutations()).isEmpty();
        assertThat(pr.commits()).hasSize(1);
    }

    @Test
    void aDryRunShowsItsWorkCannotBeApprovedAndWritesNothingAtAll(@TempDir Path folder) {
        var pr = withAFixAndADecline();
        var terminal = terminalIn(folder);
        JsonNode added = terminal.run("add", pr.url(), "--mode", "dry-run", "--json")
                .exits(0)
                .json();
        var loop = rig.loop(added.path("id").asLong());

        LoopView ended = loop.reaches(LoopState.STOPPED);

        assertThat(ended.reason()).contains("wrote nothing", "a commit to 1 file and 2 replies");
        assertThat(terminal.run("wait", pr.url()).exits(5).out()).contains("dry-run mode", "--show");
        assertThat(terminal.run("approve", pr.url(), "--show").exits(0).out())
                .contains("+++ b/a.txt", "+line 1 (fixed)");
        assertThat(terminal.run("approve", pr.url()).exits(1).err()).contains("nothing awaits approval");
        assertThat(respondToProposal(loop, "approve", ended.proposalId()).status())
                .isEqualTo(409);
        loop.resume().reaches(LoopState.STOPPED);
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(pr.mutations()).isEmpty();
        assertThat(pr.commits()).hasSize(1);
    }

    @Test
    void anEscalationIsAnnouncedOnlyByTheRunThatPostsIt() {
        var pr = withAFixAndADecline();
        pr.worker().judges("Off by one", "escalate.design", "That is the author's call.");
        var loop = register(pr, Mode.DRY_RUN);
        loop.reaches(LoopState.STOPPED);

        ServiceRestClient.Response rejected =
                respondToProposal(loop, "reject", nextProposal(register(pr, Mode.APPROVE), ""));
        assertThat(rejected.json().path("needsYou").asInt()).isZero();
        loop.act("stop");
        register(pr, Mode.AUTO).converges();

        assertThat(notificationsUpTo(loop, "loop.converged"))
                .containsExactly("loop.awaiting_approval", "findings.escalated", "loop.converged");
    }
}

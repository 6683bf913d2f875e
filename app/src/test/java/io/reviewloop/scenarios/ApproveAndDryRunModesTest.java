package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.review.FindingView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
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
    void aProposalExpiresWhenTheHeadMoves() {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.APPROVE);
        String first = nextProposal(loop, "");

        pr.push(Map.of("d.txt", "the author's\n"));

        assertThat(respondToProposal(loop, "approve", first).detail()).contains("expired");
        respondToProposal(loop, "approve", nextProposal(loop, first));
        loop.converges();
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void anApprovalExpiresWhenTheHeadMovesBeforeThePush() {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.APPROVE);
        String first = nextProposal(loop, "");
        github.faults().before(FaultInjector.PUSH, () -> pr.push(Map.of("d.txt", "the author's\n")));

        assertThat(respondToProposal(loop, "approve", first).status()).isEqualTo(200);

        nextProposal(loop, first);
        assertThat(pr.commits()).extracting(FakePullRequest.Commit::author).containsOnly("Author");
        assertThat(pr.mutations()).isEmpty();
    }

    @Test
    void aFindingThatArrivesMeanwhileJoinsANewProposal() {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.APPROVE);
        String first = nextProposal(loop, "");

        pr.copilot().submit(CopilotScript.findings(on("c.txt", 1, "A leak.")));

        nextProposal(loop, first);
        assertThat(proposal(loop).diff()).contains("a/a.txt", "a/c.txt");
        assertThat(proposal(loop).replies()).hasSize(3);
    }

    @Test
    void rejectingDiscardsTheRoundAndPauses() {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.APPROVE);
        String first = nextProposal(loop, "");

        assertThat(respondToProposal(loop, "reject", first).json().path("state").asString())
                .isEqualTo("PAUSED");
        assertThat(respondToProposal(loop, "approve", first).status()).isEqualTo(409);

        nextProposal(loop.resume(), first);
        assertThat(pr.worker().tasks("fix")).hasSize(2);
        assertThat(pr.mutations()).isEmpty();
    }

    @Test
    void aDryRunShowsItsWorkAndWritesNothingAtAll() {
        var pr = withAFixAndADecline();
        var loop = register(pr, Mode.DRY_RUN);

        LoopView ended = loop.reaches(LoopState.STOPPED);

        assertThat(ended.reason()).contains("wrote nothing", "a commit to 1 file and 2 replies");
        assertThat(proposal(loop).diff()).contains("+line 1 (fixed)");
        assertThat(respondToProposal(loop, "approve", ended.proposalId()).status())
                .isEqualTo(409);
        loop.resume().reaches(LoopState.STOPPED);
        assertThat(pr.mutations()).isEmpty();
        assertThat(pr.commits()).hasSize(1);

        register(pr, Mode.AUTO).converges();
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void decliningProposedFixesOneByOneDoesNotCountAsAMovingHead() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(IntStream.rangeClosed(1, 5)
                        .mapToObj(line -> on("a.txt", line, "Point " + line))
                        .toArray(InlineComment[]::new)));
        var loop = register(pr, Mode.APPROVE);
        String proposal = nextProposal(loop, "");

        for (FindingView finding : loop.findings().subList(0, 4)) {
            rig.api()
                    .post(
                            "/api/v1/findings/" + finding.id() + "/decision",
                            Map.of("action", "DECLINE", "rationale", "No."));
            proposal = nextProposal(loop, proposal);
        }

        assertThat(proposal(loop).diff()).containsOnlyOnce("(fixed)").contains("+line 5 (fixed)");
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

    @Test
    void aDryRunRequestsNoReview() {
        var pr = pullRequest();

        assertThat(register(pr, Mode.DRY_RUN).reaches(LoopState.STOPPED).reason())
                .contains("no reply to post");
        assertThat(pr.mutations()).isEmpty();
    }
}

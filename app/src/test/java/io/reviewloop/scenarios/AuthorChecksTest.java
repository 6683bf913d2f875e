package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.LoopView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** Tests {@code fix-checks: all}, alone and beside a bot that pushes to the same branch. */
class AuthorChecksTest extends ScenarioTestBase {
    private static final String LOG = "expected a fare";

    private FakePullRequest withAFailingCheck() {
        var pr = withAFailingCheckThatTheBaseLacks();
        pr.checks().reportOnBase("lint", "SUCCESS");
        return pr;
    }

    /** The check fails unless a.txt and b.txt have the same first line. */
    private FakePullRequest withAFailingCheckThatTheBaseLacks() {
        var pr = repository(Map.of(".github/reviewloop.yml", "fix-checks: all\n"))
                .openPullRequest("Add fares", Map.of("a.txt", "wrong\n", "b.txt", "fare 0\n", "c.txt", "one\n"));
        pr.checks()
                .always("lint", it -> it.file("a.txt").equals(it.file("b.txt")) ? Optional.empty() : Optional.of(LOG));
        return pr;
    }

    private FakePullRequest withAFixableCheck() {
        var pr = withAFailingCheck();
        pr.worker()
                .fixes(
                        LOG,
                        "Set the fare.",
                        task -> task.write("a.txt", pr.file("b.txt").strip() + "\n"));
        return pr;
    }

    @Test
    void theFailureIsFixedFromItsLogInTheSameCommitAsTheReviewsFindings() {
        var pr = withAFixableCheck();
        pr.copilot().submit(CopilotScript.findings(on("c.txt", 1, "Off by one.")));

        var loop = register(pr);

        LoopView end = loop.converges();
        assertThat(end.proof().checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(end.needsYou()).isZero();
        assertThat(pr.commits()).hasSize(2);
        assertThat(loop.finding(LOG).body()).contains("\"lint\" fails", "not on the base branch");
        assertThat(statusComment(pr)).contains("Set the fare.");
    }

    @Test
    void aFixThatDoesNotHelpHandsOffAndResumingDoesNotTryAgain() {
        var pr = withAFailingCheckThatTheBaseLacks();
        pr.worker().fixes(LOG, "Guessed.", task -> task.write("a.txt", "a guess\n"));
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("one try", "lint");
        assertThat(loop.resume().converges().reason()).contains("Checks that fail: lint.");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void aFixIsDroppedIfABotPushesItsOwnFirst() {
        var pr = withAFailingCheck();
        pr.worker().fixes(LOG, "Set the fare.", task -> {
            task.write("a.txt", "fare 0\n");
            pr.push(Map.of("b.txt", "wrong\n"));
        });

        assertThat(register(pr).converges().proof().checks().state()).isEqualTo(Checks.State.PASSED);
        assertThat(pr.file("a.txt")).isEqualTo("wrong\n");
    }

    @Test
    void aFixThatABotUndoesIsNotMadeAgain() {
        var pr = withAFixableCheck();
        pr.answerEachPushWith(() -> Map.of("a.txt", "wrong\n"));
        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(loop.finding(LOG).rule()).isEqualTo("rail.fix-reverted");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void aBotThatBreaksTheCheckAfterEachFixGetsThreeFixesAndThenAPersonIsAsked() {
        var pr = withAFixableCheck();
        var fares = new AtomicInteger();
        pr.answerEachPushWith(() -> Map.of("b.txt", "fare %d\n".formatted(fares.incrementAndGet())));
        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(pr.worker().tasks("fix")).hasSize(3);
        assertThat(statusComment(pr)).contains("Another bot may be changing the branch");

        pr.push(Map.of("a.txt", "fare 3\n"));
        loop.untilEvenIfEnded(view -> view.needsYou() == 0);
    }
}

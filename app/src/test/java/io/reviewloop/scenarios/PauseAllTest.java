package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestTerminal;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PauseAllTest extends ScenarioTestBase {
    @Test
    void noLoopRunsUntilAllAreResumedAndOnlyThoseThatWerePausedWithAllContinue(@TempDir Path folder) throws Exception {
        TestTerminal terminal = terminalIn(folder);
        var waitingPr = pullRequestWithSilentCopilot();
        LoopHandle waiting = register(waitingPr);
        waiting.awaitsReview(0);
        var followedPr = pullRequest();
        LoopHandle following = registerWithFollow(followedPr);
        following.converges();
        LoopHandle pausedByHand = register(pullRequestWithSilentCopilot()).act("pause");

        assertThat(terminal.run("pause", "--all", waiting.id()).exits(2).err()).contains("either a loop or --all");
        assertThat(terminal.run("pause", "--all").exits(0).out()).contains("Paused 1 loop.");

        var latePr = pullRequest();
        LoopHandle late = register(latePr);
        followedPr.push(Map.of("d.txt", "d\n"));
        following.untilEvenIfEnded(view -> view.cause().equals("all_paused"));
        assertThat(rig.runUntilItWaits(late).reason()).contains("reviewloop resume --all");
        assertThat(latePr.copilot().requests()).isZero();
        assertThat(followedPr.copilot().requests()).isOne();
        LoopHandle.eventually(() -> assertThat(statusComment(followedPr)).contains("has paused all of its loops"));
        assertThat(terminal.run("resume", waiting.id()).exits(1).err()).contains("All loops are paused");
        assertThat(textAt(dashboardClient().signedIn().open("/"), "#all-paused"))
                .contains("All loops are paused");

        assertThat(terminal.run("resume", "--all").exits(0).out()).contains("Resumed 3 loops.");

        waitingPr.copilot().submit(CopilotScript.clean());
        waiting.converges();
        late.converges();
        following.convergesAgainAt(2);
        assertThat(waitingPr.copilot().requests()).isOne();
        assertThat(pausedByHand.current())
                .extracting(LoopView::state, LoopView::cause)
                .containsExactly(LoopState.PAUSED, "paused");
        assertThat(rig.count("loop WHERE run > 1"))
                .as("loops with renewed limits")
                .isZero();
    }
}

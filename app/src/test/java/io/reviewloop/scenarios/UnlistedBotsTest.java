package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.BotScript;
import io.reviewloop.sandbox.CopilotScript;
import org.junit.jupiter.api.Test;

/** Tests what happens by default when another bot reviews beside Copilot. */
class UnlistedBotsTest extends ScenarioTestBase {

    @Test
    void aBotsThreadNeedsAPersonUntilItIsResolvedAndItsRepliesTakeNothingOver() throws Exception {
        var pr = pullRequest();
        // Its green status does not come again after our push, and the loop must not wait for it.
        pr.codeRabbit().finish(BotScript.findings(on("a.txt", 1, "The same leak.")));
        var sonar = pr.bot("sonarqubecloud");
        sonar.acknowledgeReplies();
        sonar.opens(on("b.txt", 1, "Too long."));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A leak.")));
        pr.thread("A leak").reply(pr.codeRabbit().account(), "I agree.");

        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(2);
        assertThat(pr.thread("A leak").isResolved()).isTrue();
        assertThat(pr.thread("same leak").ourReplies()).isEmpty();
        assertThat(pr.codeRabbit().requests()).isZero();
        assertThat(statusComment(pr))
                .contains("The bot CodeRabbit opened this thread")
                .doesNotContain("has spoken");
        assertThat(textAt(dashboardClient().signedIn().open("/loops/" + loop.id()), ".note"))
                .contains("The bot CodeRabbit", "coderabbit: optional", "sonarqubecloud: answer");

        pr.thread("same leak").setResolved(true);
        pr.thread("Too long").reply(teammate(), "/reviewloop decline It reads well.");
        eventually(() -> assertThat(pr.thread("Too long").ourReplies()).hasSize(1));
        rig.runUntilItWaits(loop);

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(loop.finding("Too long").rule()).isEqualTo("rail.person");
    }
}

package io.reviewloop.scenarios;

import static io.reviewloop.review.ReviewerState.Kind.CLEAN;
import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.review.Reviewers;
import io.reviewloop.sandbox.BotScript;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FaultInjector;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Loops with the sandbox's CodeRabbit, Bugbot and Codex. */
class SeveralReviewersScenarioTest extends ScenarioTestBase {

    @Test
    void twoReviewersThatMakeTheSamePointShareOneFixAndOnePush() throws Exception {
        var pr = pullRequestWithRules(
                "reviewers: {copilot: required, coderabbit: required, sonarqubecloud: answer, dependabot: ignore}");
        pr.codeRabbit().reviewOnPush();
        pr.codeRabbit().acknowledgeReplies();
        pr.codeRabbit()
                .finish(new BotScript.Review(
                        List.of(on("a.txt", 1, "The bound is off by one.")), List.of(on("c.txt", 5, "A typo."))));
        pr.bot("sonarqubecloud").opens(on("b.txt", 2, "A leak."));
        pr.bot("dependabot").opens(on("b.txt", 30, "A newer version exists."));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 2, "The last item is skipped.")));
        pr.worker().merges("last item is skipped", "off by one");

        var loop = register(pr);
        LoopView view = loop.converges();

        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.commits().get(1).message())
                .contains(
                        "Co-authored-by: Copilot <",
                        "Co-authored-by: "
                                + Reviewers.named("coderabbit").orElseThrow().coAuthor());
        assertThat(List.of("off by one", "last item", "A leak"))
                .allSatisfy(words -> assertThat(onlyReplyTo(pr, words)).startsWith("Fixed in " + pr.head()))
                .allMatch(words -> pr.thread(words).isResolved());
        assertThat(pr.thread("newer version").ourReplies()).isEmpty();
        assertThat(loop.finding("last item").sameAs())
                .isEqualTo(loop.finding("off by one").id());
        assertThat(loop.finding("A typo").fixed()).isTrue();
        assertThat(pr.worker().tasks("fix"))
                .extracting(task -> task.input().path("findings").size())
                .containsExactly(1, 1, 1);
        assertThat(pr.worker().tasks("fix"))
                .anyMatch(task -> task.input().toString().contains("Copilot makes the same point at a.txt:2"));
        assertThat(pr.codeRabbit().requests()).isZero();

        assertThat(view.needsYou()).isZero();
        assertThat(view.round()).isEqualTo(2);
        assertThat(view.spend().reviews().dollars()).isEqualTo(3);
        assertThat(view.proof().reviewers())
                .extracting(ReviewerStatus::name, ReviewerStatus::state)
                .containsExactly(tuple("Copilot", CLEAN), tuple("CodeRabbit", CLEAN));
        assertThat(statusComment(pr))
                .contains("Copilot and CodeRabbit raised nothing new", "| CodeRabbit | required | [clean](");
        var page = dashboardClient().signedIn().open("/loops/" + loop.id());
        assertThat(textAt(page, "#reviewers"))
                .contains("CodeRabbit required: clean")
                .doesNotContain("dependabot");
        assertThat(textAt(page, "#proof")).contains("Every required reviewer has read");
        assertThat(textAt(page, "#round-1")).contains("Review by CodeRabbit, sonarqubecloud, Copilot");
    }

    @Test
    void withoutCopilotAQuotaIsWaitedOutAndEachRequestIsPostedOnce() {
        var pr = pullRequestWithRules("reviewers: {coderabbit: required, codex: optional}");
        pr.codeRabbit().finish(new BotScript.Limited(Duration.ofMinutes(42)));
        pr.codex().will(new BotScript.Silence());
        github.faults().once("addComment", FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);

        var loop = register(pr);
        loop.until(view -> view.cause().equals("reviewers_pending"));
        rig.clock.advance(Duration.ofMinutes(21));
        assertThat(rig.runUntilItWaits(loop).cause()).isEqualTo("reviewer_quota");
        assertThat(pr.codeRabbit().requests()).isZero();
        rig.clock.advance(Duration.ofMinutes(22));
        rig.runUntilItWaits(loop);

        assertThat(loop.converges().reason())
                .endsWith("CodeRabbit raised nothing new. It was not reviewed by the optional Codex.");
        assertThat(List.of(pr.codeRabbit().requests(), pr.codex().requests())).containsOnly(1);
        assertThat(pr.copilot().requests()).isZero();
    }

    @Test
    void twoBotsThatContradictEachOtherAreStoppedAsOscillation() {
        var pr = pullRequestWithRules("reviewers: {bugbot: required, codex: required}");
        pr.bugbot().reviewOnPush();
        pr.bugbot().finish(BotScript.findings(on("a.txt", 7, "Return early.")));
        pr.codex().will(BotScript.clean(), BotScript.findings(on("a.txt", 7, "Keep one exit.")));
        pr.worker()
                .fixes("Return early", "Returns early.", task -> task.replace("a.txt", "line 7\n", "return early\n"));
        pr.worker().fixes("one exit", "One exit.", task -> task.replace("a.txt", "return early\n", "line 7\n"));

        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(pr.commits()).hasSize(2);
        assertThat(loop.finding("one exit").rule()).isEqualTo("rail.oscillation");
        assertThat(onlyReplyTo(pr, "one exit")).contains("Return early.");
    }

    @Test
    void aBotThatStartsByItselfMeetsTheRecap() {
        var pr = pullRequestWithRules("reviewers: {bugbot: required}");
        pr.bugbot().reviewOnPush();
        pr.bugbot().willAlways(number -> BotScript.findings(on("a.txt", 3 * number, "Nit number " + number)));
        pr.worker().judges("Nit number", "fix.local", "It is neater.");
        pr.worker().recaps("HAND_OFF", "Only nits are left.");
        pr.bugbot().start();

        var loop = register(pr);

        assertThat(loop.handsOff()).contains("Only nits are left.");
        assertThat(pr.commits()).hasSize(4);
        assertThat(pr.bugbot().requests()).isZero();
    }
}

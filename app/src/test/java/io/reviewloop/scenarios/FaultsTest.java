package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.ledger.Intents;
import io.reviewloop.model.Intent;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Notification;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.Faults.Fault;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.WebhookReceiver;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class FaultsTest extends Scenario {
    @ParameterizedTest
    @CsvSource({
        "requestCopilotCodeReview, BAD_GATEWAY_AFTER_EFFECT",
        "requestCopilotCodeReview, BAD_GATEWAY",
        "requestCopilotCodeReview, RESET_AFTER_EFFECT",
        "addPullRequestReviewThreadReply, BAD_GATEWAY_AFTER_EFFECT",
        "addPullRequestReviewThreadReply, RESET_AFTER_EFFECT",
        "addPullRequestReviewThreadReply, BAD_GATEWAY",
        "addPullRequestReviewThreadReply, PARTIAL",
        "resolveReviewThread, BAD_GATEWAY_AFTER_EFFECT",
        "resolveReviewThread, RESET_AFTER_EFFECT",
        "addComment, BAD_GATEWAY_AFTER_EFFECT",
        "addComment, RESET_AFTER_EFFECT",
        "git-receive-pack, BAD_GATEWAY_AFTER_EFFECT",
        "git-receive-pack, BAD_GATEWAY",
        "git-receive-pack, RESET_AFTER_EFFECT",
        "git-upload-pack, BAD_GATEWAY",
        "node, PARTIAL",
        "node, HTML"
    })
    void everyEffectHappensOnce(String call, Fault fault) {
        var pr = pullRequest();
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        github.faults().once(call, fault);

        var loop = register(pr);
        if (fault == Fault.BAD_GATEWAY && !call.startsWith("git")) {
            waitOutReadLag(loop);
        }

        assertThat(loop.converges().needsYou()).isZero();

        assertThat(pr.copilot().reviews()).isEqualTo(2);
        assertThat(pr.copilot().requests()).isEqualTo(2);
        assertThat(pr.commits()).hasSize(2);
        assertThat(theReply(pr, "Off by one")).contains(pr.head());
        assertThat(pr.mutations()).containsOnlyOnce("resolveReviewThread", "addComment");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void anOutageBlocksTheLoopUntilItPasses() {
        var pr = pullRequest();
        github.faults().always("node", Fault.BAD_GATEWAY);
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("HTTP 502");
        github.faults().clear();

        loop.converges();
        assertThat(notificationsUpTo(loop, "loop.converged")).containsExactly("loop.blocked", "loop.converged");
    }

    @Test
    void aWriteThatKeepsFailingBlocksTheLoopToo() {
        github.faults().always("requestCopilotCodeReview", Fault.BAD_GATEWAY);

        var loop = register(pullRequest());

        waitOutReadLagUntil(
                loop,
                () -> rig.webhook.about(loop.id()).stream()
                        .anyMatch(each -> each.json()
                                        .at("/loop/state")
                                        .asString()
                                        .equals("BLOCKED")
                                && each.json().at("/loop/reason").asString().contains("HTTP 502")));
    }

    @Test
    void aReplyAndAResolveThatShowLateAreNotTakenForAPersonsDoing() {
        var pr = pullRequest();
        pr.requestReviewFromTeam();
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        github.faults().before("addPullRequestReviewThreadReply", () -> github.lagReads(Duration.ofSeconds(15)));
        github.faults().once("addPullRequestReviewThreadReply", Fault.BAD_GATEWAY_AFTER_EFFECT);
        var loop = register(pr);

        loop.until(view -> view.reason().contains("did not confirm"));
        rig.clock.advance(Duration.ofSeconds(15));
        loop.until(view -> view.reason().contains("to show ReviewLoop's last write"));
        rig.clock.advance(Duration.ofSeconds(15));

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(theReply(pr, "Off by one")).contains(pr.head());
        assertThat(pr.mutations()).containsOnlyOnce("resolveReviewThread");
    }

    @Test
    void aReplyWhoseNodeDiedDuringTheCallIsGivenTheWholeLagToShow() {
        var pr = pullRequest();
        var loop = waitingOn(pr);
        unwatch(loop.act("pause"));
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name matches its neighbours.");
        Instant sent = rig.clock.instant();
        rig.bean(Intents.class)
                .add(
                        loop.id(),
                        new Intent(Intent.Kind.REPLY, sent, sent.plusSeconds(51)),
                        pr.thread("Rename").id());
        rig.clock.advance(Duration.ofSeconds(60));

        loop.resume().until(view -> view.reason().contains("did not confirm"));
        assertThat(pr.thread("Rename").ourReplies()).isEmpty();
        waitOutReadLag(loop);

        loop.converges();
        assertThat(theReply(pr, "Rename")).contains("neighbours");
    }

    @Test
    void aLoopThatKeepsTakingTheServiceDownIsHandedOff() {
        var pr = pullRequest();
        var loop = waitingOn(pr);
        unwatch(loop.act("pause"));

        rig.sql("UPDATE loop SET unfinished_passes = 5 WHERE id = " + loop.id());

        assertThat(loop.resume().handsOff()).contains("died 5 times");
        assertThat(notificationsUpTo(loop, "loop.handed_off")).containsExactly("loop.handed_off");
    }

    @Test
    void aHandOffOverCrashesIsAnnouncedAfterAnotherHandOffInTheSameRun() {
        var pr = pullRequest();
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        pr.repository().pushRules().refuseAll("Changes must be made through a pull request.");
        var loop = register(pr);
        loop.handsOff();
        unwatch(loop);

        // As when a person's verdict sets the loop going again, which starts no new run.
        rig.sql("UPDATE loop SET state = 'ACTIVE', unfinished_passes = 5, due_at = passed_at WHERE id = " + loop.id());

        LoopHandle.eventually(() -> assertThat(rig.webhook.about(loop.id()))
                .extracting(each -> each.json().at("/loop/reason").asString())
                .anyMatch(reason -> reason.contains("died 5 times")));
    }

    @Test
    void aNewInstallationTokenThatGitRejectsAtFirstDoesNotBlockTheLoop() {
        github.app().install("newcomers").rateLimit().lift();
        rig.clock.advance(Duration.ofMinutes(1));
        var pr = github.createRepository("newcomers/ferry", Map.of()).openPullRequest("Edit", Map.of("a.txt", "a\n"));
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        github.faults().once(Faults.FETCH, Fault.UNAUTHORIZED);
        github.faults().once(Faults.PUSH, Fault.UNAUTHORIZED);

        assertThat(notificationsUpTo(register(pr), "loop.converged")).containsExactly("loop.converged");
    }

    @Test
    void aRevokedTokenBlocksTheLoopAndSaysWhatToDo() {
        var pr = pullRequest();
        github.faults().always("node", Fault.UNAUTHORIZED);

        assertThat(register(pr).reaches(LoopState.BLOCKED).reason())
                .contains("rejected the token", "GITHUB_TOKEN")
                .doesNotContain(Sandbox.TOKEN);
    }

    @ParameterizedTest
    @ValueSource(strings = {Faults.FETCH, Faults.PUSH})
    void aTokenThatGitIsFirstToFindRevokedIsWaitedOutToo(String call) {
        var pr = pullRequest();
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        github.faults().always(call, Fault.UNAUTHORIZED);
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.BLOCKED).reason())
                .contains("rejected the token", "Replace it")
                .doesNotContain(Sandbox.TOKEN);
        github.faults().clear();

        loop.converges();
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void aRateLimitBlocksTheLoopUntilItLifts() {
        var pr = pullRequest();
        github.faults().once("requestCopilotCodeReview", Fault.SECONDARY_LIMIT);
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("rate limit");
        rig.clock.advance(Duration.ofSeconds(121));

        loop.converges();
    }

    @Test
    void aNotificationIsSignedAndKeepsItsIdUntilItArrives() throws GeneralSecurityException {
        rig.webhook.setUp(false);
        var loop = register(pullRequest());
        LoopView converged = loop.converges();
        LoopHandle.eventually(() -> assertThat(rig.webhook.about(loop.id())).hasSizeGreaterThan(1));

        rig.webhook.setUp(true);

        LoopHandle.eventually(
                () -> assertThat(rig.webhook.about(loop.id())).anyMatch(WebhookReceiver.Received::accepted));
        WebhookReceiver.Received first = rig.webhook.about(loop.id()).get(0);
        assertThat(rig.webhook.about(loop.id()))
                .extracting(WebhookReceiver.Received::body)
                .containsOnly(first.body());
        assertThat(JsonMapper.shared().readValue(first.body(), Notification.class))
                .extracting(Notification::type, Notification::loop)
                .containsExactly("loop.converged", converged);
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(WebhookReceiver.SECRET.getBytes(UTF_8), "HmacSHA256"));
        assertThat(first.signature())
                .isEqualTo("sha256="
                        + HexFormat.of().formatHex(mac.doFinal(first.body().getBytes(UTF_8))));
    }
}

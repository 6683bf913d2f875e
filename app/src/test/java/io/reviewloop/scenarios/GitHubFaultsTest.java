package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Notification;
import io.reviewloop.loop.store.IntentStore;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.FaultInjector.Fault;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.WebhookReceiver;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.json.JsonMapper;

class GitHubFaultsTest extends ScenarioTestBase {
    private static final String REQUEST = "requestCopilotCodeReview";
    private static final String REPLY = "addPullRequestReviewThreadReply";

    @ParameterizedTest
    @EnumSource(names = {"BAD_GATEWAY_AFTER_EFFECT", "RESET_AFTER_EFFECT"})
    void noWriteIsRepeatedAfterItsResponseIsLost(Fault fault) {
        var pr = withAFinding();
        Stream.of(REQUEST, FaultInjector.PUSH, REPLY, "resolveReviewThread", "addComment")
                .forEach(call -> github.faults().once(call, fault));

        assertEachEffectHappensOnce(pr, register(pr));
    }

    @Test
    void aCallThatFailedWithoutEffectIsRepeatedOnce() {
        var pr = withAFinding();
        Stream.of(FaultInjector.FETCH, REQUEST, FaultInjector.PUSH, REPLY)
                .forEach(call -> github.faults().once(call, Fault.BAD_GATEWAY));
        github.faults().once("node", Fault.HTML);
        var loop = register(pr);

        waitOutReadLagUntil(
                loop, () -> !pr.threads().isEmpty() && pr.thread("Off by one").isResolved());

        assertEachEffectHappensOnce(pr, loop);
    }

    @Test
    void aResponseWithBothDataAndAnErrorRepeatsNoEffect() {
        var pr = withAFinding();
        Stream.of("node", REPLY).forEach(call -> github.faults().once(call, Fault.PARTIAL));

        assertEachEffectHappensOnce(pr, register(pr));
    }

    private FakePullRequest withAFinding() {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        return pr;
    }

    private static void assertEachEffectHappensOnce(FakePullRequest pr, LoopHandle loop) {
        assertThat(loop.converges().needsYou()).isZero();
        assertThat(pr.copilot().reviews()).isEqualTo(2);
        assertThat(pr.copilot().requests()).isEqualTo(2);
        assertThat(pr.commits()).hasSize(2);
        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head());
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
        github.faults().always(REQUEST, Fault.BAD_GATEWAY);

        var loop = register(pullRequest());

        waitOutReadLagUntil(
                loop,
                () -> rig.webhook.receivedFor(loop.id()).stream()
                        .anyMatch(each -> each.json()
                                        .at("/loop/state")
                                        .asString()
                                        .equals("BLOCKED")
                                && each.json().at("/loop/reason").asString().contains("HTTP 502")));
    }

    @Test
    void ourReplyAndResolveThatShowLateAreNotAttributedToAPerson() {
        var pr = pullRequest();
        pr.requestReviewFromTeam();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        github.faults().before(REPLY, () -> github.lagReads(Duration.ofSeconds(15)));
        github.faults().once(REPLY, Fault.BAD_GATEWAY_AFTER_EFFECT);
        var loop = register(pr);

        loop.until(view -> view.reason().contains("did not confirm"));
        rig.clock.advance(Duration.ofSeconds(15));
        loop.until(view -> view.reason().contains("to show ReviewLoop's last write"));
        rig.clock.advance(Duration.ofSeconds(15));

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(onlyReplyTo(pr, "Rename")).contains("The name is clear.");
        assertThat(pr.mutations()).containsOnlyOnce("resolveReviewThread");
    }

    @Test
    void aReplyWhoseNodeDiedDuringTheCallIsRepeatedOnlyAfterTheFullReadLag() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);
        stopMonitoring(loop.act("pause"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name matches its neighbours.");
        Instant sent = rig.clock.instant();
        rig.bean(IntentStore.class)
                .add(
                        loop.id(),
                        new WriteIntent(WriteIntent.Kind.REPLY, sent, sent.plusSeconds(51)),
                        pr.thread("Rename").id());
        rig.clock.advance(Duration.ofSeconds(60));

        loop.resume().until(view -> view.reason().contains("did not confirm"));
        assertThat(pr.thread("Rename").ourReplies()).isEmpty();
        waitOutReadLag(loop);

        loop.converges();
        assertThat(onlyReplyTo(pr, "Rename")).contains("neighbours");
    }

    @Test
    void aLoopThatRepeatedlyCrashesTheServiceIsHandedOff() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);
        stopMonitoring(loop.act("pause"));

        rig.sql("UPDATE loop SET unfinished_passes = 5 WHERE id = " + loop.id());

        assertThat(loop.resume().handsOff()).contains("died 5 times");
        assertThat(notificationsUpTo(loop, "loop.handed_off")).containsExactly("loop.handed_off");
    }

    @Test
    void aHandOffOverCrashesIsAnnouncedAfterAnotherHandOffInTheSameRun() {
        var pr = pullRequest();
        pr.copilot().will(new CopilotScript.Rejection("ACTOR_INELIGIBLE"));
        var loop = register(pr);
        loop.handsOff();
        stopMonitoring(loop);

        // Reactivates the loop without starting a new run, as a person's recap verdict does.
        rig.sql("UPDATE loop SET state = 'ACTIVE', unfinished_passes = 5, due_at = passed_at WHERE id = " + loop.id());

        LoopHandle.eventually(() -> assertThat(rig.webhook.receivedFor(loop.id()))
                .extracting(each -> each.json().at("/loop/reason").asString())
                .anyMatch(reason -> reason.contains("died 5 times")));
    }

    @Test
    void aRevokedTokenBlocksTheLoopAndSaysWhatToDo() {
        var pr = pullRequest();
        github.faults().always("node", Fault.UNAUTHORIZED);

        assertThat(register(pr).reaches(LoopState.BLOCKED).reason())
                .contains("rejected the token", "GITHUB_TOKEN")
                .doesNotContain(Sandbox.TOKEN);
    }

    @Test
    void aRevokedTokenDetectedByAFetchOrAPushBlocksTheLoopUntilItWorksAgain() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        github.faults().always(FaultInjector.FETCH, Fault.UNAUTHORIZED);
        var loop = register(singleIteration(pr));
        assertBlockedByTheToken(loop, "could not fetch");

        github.faults().clear();
        github.faults().always(FaultInjector.PUSH, Fault.UNAUTHORIZED);
        assertBlockedByTheToken(loop, "could not push");
        github.faults().clear();

        loop.converges();
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    private static void assertBlockedByTheToken(LoopHandle loop, String failure) {
        LoopView blocked = loop.until(
                view -> view.state() == LoopState.BLOCKED && view.reason().contains(failure));
        assertThat(blocked.reason())
                .contains("rejected the token", "Replace it")
                .doesNotContain(Sandbox.TOKEN);
    }

    @Test
    void aRateLimitBlocksTheLoopUntilItLifts() {
        var pr = pullRequest();
        github.faults().once(REQUEST, Fault.SECONDARY_LIMIT);
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("rate limit");
        rig.clock.advance(Duration.ofSeconds(121));

        loop.converges();
    }

    @Test
    void aNotificationIsSignedAndKeepsItsIdUntilItArrives() throws GeneralSecurityException {
        rig.webhook.setAvailable(false);
        var loop = register(pullRequest());
        LoopView converged = loop.converges();
        LoopHandle.eventually(
                () -> assertThat(rig.webhook.receivedFor(loop.id())).hasSizeGreaterThan(1));

        rig.webhook.setAvailable(true);

        LoopHandle.eventually(
                () -> assertThat(rig.webhook.receivedFor(loop.id())).anyMatch(WebhookReceiver.Received::accepted));
        WebhookReceiver.Received first = rig.webhook.receivedFor(loop.id()).get(0);
        assertThat(rig.webhook.receivedFor(loop.id()))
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

package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Phase;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRateLimit;
import io.reviewloop.sandbox.FakeWebhookSender;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.ServiceRestClient;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests webhooks. Polling is made to fail, so that only a webhook can start a pass. */
class WebhookScenarioTest extends ScenarioTestBase {
    @BeforeEach
    void disablePolling() {
        github.faults().always("nodes", FaultInjector.Fault.FORBIDDEN);
    }

    private HttpRequest.Builder delivery(String event, String body) {
        return HttpRequest.newBuilder(URI.create(rig.api().url() + "/webhooks/github"))
                .header(
                        "Content-Type",
                        body.startsWith("payload=") ? "application/x-www-form-urlencoded" : "application/json")
                .header("X-GitHub-Event", event)
                .header("X-Hub-Signature-256", FakeWebhookSender.sign(body.getBytes(UTF_8)))
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private String outcome(HttpRequest.Builder delivery) {
        ServiceRestClient.Response response = rig.api().send(delivery);
        assertThat(response.status()).as(response.text()).isEqualTo(202);
        return response.json().path("outcome").asString();
    }

    /** The payload uses the older form of node id, which matches no loop. */
    private static String closedEventPayload(FakePullRequest pr) {
        return """
                {"action": "closed", "repository": {"full_name": "%s"}, "pull_request": {"node_id": "MDExOlB1bGw=", "number": 1, "merged": true}}""".formatted(pr.repository().name().toUpperCase(Locale.ROOT));
    }

    @Test
    void aRoundRunsOnDuplicatedAndReorderedWebhooksAndOurOwnWritesStartNoPass() {
        var pr = pullRequest();
        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.replace("a.txt", "line 1\n", "line 0\n"));
        var loop = registerAndAwaitReviewRequest(pr);
        pr.copilot().will(new CopilotScript.Silence(true));
        github.webhooks().sendTo(rig.api().url());
        github.webhooks().duplicate(1);
        github.webhooks().reorder(Duration.ofMillis(100));

        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        loop.awaitsReview(1);
        eventually(() -> assertThat(github.webhooks().isIdle()).isTrue());

        assertThat(github.webhooks().deliveries())
                .filteredOn(delivery -> delivery.outcome().equals("woke"))
                .extracting(FakeWebhookSender.Delivery::event)
                .containsExactlyInAnyOrder("pull_request_review.submitted", "pull_request_review_comment.created");
        assertThat(github.webhooks().deliveries())
                .filteredOn(delivery -> delivery.event().matches(".*\\.(synchronize|resolved|review_requested)"))
                .extracting(FakeWebhookSender.Delivery::outcome)
                .containsExactlyInAnyOrder("echo", "echo", "echo", "duplicate", "duplicate", "duplicate");

        pr.copilot().submit(CopilotScript.clean());
        loop.converges();

        assertThat(onlyReplyTo(pr, "Off by one")).contains(pr.head());
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void aPayloadIsNeverTrustedAndStartsNoPassForABackedOffOrEndedLoop() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);
        String form =
                "payload=" + URLEncoder.encode(closedEventPayload(pr), UTF_8).replace("+", "%20");
        // Dating the last pass in the future prevents the routine pass, so only the webhook can start another.
        rig.sql("UPDATE loop SET passed_at = '2998-01-01' WHERE id = " + loop.id());

        assertThat(outcome(delivery("pull_request", form))).isEqualTo("woke");
        eventually(() -> assertThat(rig.count(
                        "loop WHERE passed_at < '2998-01-01' AND unfinished_passes = 0 AND id = " + loop.id()))
                .isOne());
        assertThat(loop.current().phase()).isEqualTo(Phase.WAITING_FOR_REVIEW);

        rig.sql("UPDATE loop SET not_before = '2999-01-01' WHERE id = " + loop.id());
        assertThat(outcome(delivery("pull_request", closedEventPayload(pr)))).isEqualTo("unheeded");

        rig.sql("UPDATE loop SET not_before = NULL, state = 'CONVERGED' WHERE id = " + loop.id());
        assertThat(outcome(delivery("pull_request", closedEventPayload(pr)))).isEqualTo("unheeded");
    }

    @Test
    void aBurstOfCheckEventsSchedulesOnePassAndOnlyForALoopThatAwaitsChecks() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);
        var check = delivery(
                "check_run", "{\"action\": \"completed\", \"check_run\": {\"head_sha\": \"%s\"}}".formatted(pr.head()));
        assertThat(outcome(check)).isEqualTo("unheeded");

        // Below, the last pass is dated in the future, so that the scheduled pass does not start while the test counts.
        eventually(() -> assertThat(rig.count("loop WHERE unfinished_passes = 0 AND id = " + loop.id()))
                .isOne());
        rig.sql(
                "UPDATE loop SET phase = 'WAITING_FOR_CHECKS', passed_at = '2998-01-01', due_at = '2999-01-01' WHERE id = "
                        + loop.id());
        assertThat(Stream.generate(() -> outcome(check)).limit(20)).containsOnly("scheduled");

        assertThat(rig.count("loop WHERE due_at = '2998-01-01 00:00:00.1' AND passed_at = '2998-01-01' AND id = "
                        + loop.id()))
                .isOne();
    }

    @Test
    void fiveWebhooksASecondAreMergedAndTheLastIsStillActedOn() {
        var budget = github.app().install("storm").rateLimit();
        budget.startHour(5000);
        rig.clock.advance(Duration.ofMinutes(1));
        var pr = github.createRepository("storm/ferry", Map.of()).openPullRequest("Edit", Map.of("a.txt", "a\n"));
        var loop = registerAndAwaitReviewRequest(pr);
        rig.awaitRunningJobs();
        int callsBefore = budget.calls().size();

        List<String> outcomes = new ArrayList<>();
        for (int count = 0; count < 100; count++) {
            outcomes.add(outcome(delivery("pull_request", closedEventPayload(pr))));
            rig.clock.advance(Duration.ofMillis(200));
        }
        rig.awaitRunningJobs();

        assertThat(outcomes).startsWith("woke").containsOnly("woke", "scheduled");
        assertThat(budget.calls().stream()
                        .skip(callsBefore)
                        .filter(call -> call.rootField().equals("node"))
                        .mapToInt(FakeRateLimit.Call::cost)
                        .sum())
                .isBetween(1, 10);

        pr.copilot().submit(CopilotScript.clean());
        outcome(delivery("pull_request", closedEventPayload(pr)));
        rig.clock.advance(Duration.ofSeconds(8));
        loop.converges();
    }

    @Test
    void aRejectedDeliveryGetsTheReason() {
        var unsigned = HttpRequest.newBuilder(URI.create(rig.api().url() + "/webhooks/github"))
                .POST(HttpRequest.BodyPublishers.ofString("{}"));

        assertThat(outcome(delivery("ping", "{}"))).isEqualTo("ignored");
        assertRefused(unsigned, 401, "Give the webhook a secret");
        assertRefused(delivery("ping", "{}").POST(HttpRequest.BodyPublishers.ofString("{ }")), 401, "does not match");
        assertRefused(
                unsigned.header("X-Hub-Signature-256", FakeWebhookSender.sign("{}".getBytes(UTF_8))),
                400,
                "X-GitHub-Event");
        assertRefused(delivery("ping", "zen"), 400, "application/json");
        assertRefused(delivery("ping", " ".repeat(2 * 1024 * 1024) + "{}"), 413, "2 MiB");
    }

    private void assertRefused(HttpRequest.Builder delivery, int status, String remedy) {
        ServiceRestClient.Response response = rig.api().send(delivery);
        assertThat(response.status()).as(response.text()).isEqualTo(status);
        assertThat(response.detail()).contains(remedy);
    }
}

package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.Phase;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.RateLimit;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.sandbox.Webhooks;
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

/** Webhooks, with the probe blinded, so that nothing else can wake a loop. */
class WebhooksTest extends Scenario {
    @BeforeEach
    void blindTheProbe() {
        github.faults().always("nodes", Faults.Fault.FORBIDDEN);
    }

    private HttpRequest.Builder delivery(String event, String body) {
        return HttpRequest.newBuilder(URI.create(rig.api().url() + "/webhooks/github"))
                .header(
                        "Content-Type",
                        body.startsWith("payload=") ? "application/x-www-form-urlencoded" : "application/json")
                .header("X-GitHub-Event", event)
                .header("X-Hub-Signature-256", Webhooks.sign(body.getBytes(UTF_8)))
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private String outcome(HttpRequest.Builder delivery) {
        ServiceClient.Answer answer = rig.api().send(delivery);
        assertThat(answer.status()).as(answer.text()).isEqualTo(202);
        return answer.json().path("outcome").asString();
    }

    /** With the older form of a node id, which matches no loop. */
    private static String closing(FakePullRequest pr) {
        return """
                {"action": "closed", "repository": {"full_name": "%s"}, "pull_request": {"node_id": "MDExOlB1bGw=", "number": 1, "merged": true}}""".formatted(pr.repository().name().toUpperCase(Locale.ROOT));
    }

    @Test
    void aRoundRunsOnWebhooksThatComeTwiceAndOutOfOrderAndOurOwnWritesWakeNothing() {
        var pr = pullRequest();
        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.replace("a.txt", "line 1\n", "line 0\n"));
        var loop = waitingOn(pr);
        pr.copilot().will(new Script.Silence(true));
        github.webhooks().sendTo(rig.api().url());
        github.webhooks().duplicate(1);
        github.webhooks().reorder(Duration.ofMillis(100));

        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        loop.awaitsReview(1);
        eventually(() -> assertThat(github.webhooks().isIdle()).isTrue());

        assertThat(github.webhooks().deliveries())
                .filteredOn(delivery -> delivery.outcome().equals("woke"))
                .extracting(Webhooks.Delivery::event)
                .containsExactlyInAnyOrder("pull_request_review.submitted", "pull_request_review_comment.created");
        assertThat(github.webhooks().deliveries())
                .filteredOn(delivery -> delivery.event().matches(".*\\.(synchronize|resolved|review_requested)"))
                .extracting(Webhooks.Delivery::outcome)
                .containsExactlyInAnyOrder("echo", "echo", "echo", "duplicate", "duplicate", "duplicate");

        pr.copilot().submit(Script.clean());
        loop.converges();

        assertThat(theReply(pr, "Off by one")).contains(pr.head());
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void aPayloadIsNeverBelievedAndWakesNoLoopThatBacksOffOrIsOver() {
        var pr = pullRequest();
        var loop = waitingOn(pr);
        String form = "payload=" + URLEncoder.encode(closing(pr), UTF_8).replace("+", "%20");
        // A pass that lies ahead keeps the routine look away, so only the webhook can bring another.
        rig.sql("UPDATE loop SET passed_at = '2998-01-01' WHERE id = " + loop.id());

        assertThat(outcome(delivery("pull_request", form))).isEqualTo("woke");
        eventually(() -> assertThat(rig.count(
                        "loop WHERE passed_at < '2998-01-01' AND unfinished_passes = 0 AND id = " + loop.id()))
                .isOne());
        assertThat(loop.now().phase()).isEqualTo(Phase.WAITING_FOR_REVIEW);

        rig.sql("UPDATE loop SET not_before = '2999-01-01' WHERE id = " + loop.id());
        assertThat(outcome(delivery("pull_request", closing(pr)))).isEqualTo("unheeded");

        rig.sql("UPDATE loop SET not_before = NULL, state = 'CONVERGED' WHERE id = " + loop.id());
        assertThat(outcome(delivery("pull_request", closing(pr)))).isEqualTo("unheeded");
    }

    @Test
    void aStormOfChecksBringsOneLookForwardAndOnlyForALoopThatAwaitsThem() {
        var pr = pullRequest();
        var loop = waitingOn(pr);
        var check = delivery(
                "check_run", "{\"action\": \"completed\", \"check_run\": {\"head_sha\": \"%s\"}}".formatted(pr.head()));
        assertThat(outcome(check)).isEqualTo("unheeded");

        // A pass that lies ahead keeps the look from falling due while the test counts.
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
        var loop = waitingOn(pr);
        rig.awaitRunningJobs();
        int callsBefore = budget.calls().size();

        List<String> outcomes = new ArrayList<>();
        for (int count = 0; count < 100; count++) {
            outcomes.add(outcome(delivery("pull_request", closing(pr))));
            rig.clock.advance(Duration.ofMillis(200));
        }
        rig.awaitRunningJobs();

        assertThat(outcomes).startsWith("woke").containsOnly("woke", "scheduled");
        assertThat(budget.calls().stream()
                        .skip(callsBefore)
                        .filter(call -> call.rootField().equals("node"))
                        .mapToInt(RateLimit.Call::cost)
                        .sum())
                .isBetween(1, 10);

        pr.copilot().submit(Script.clean());
        outcome(delivery("pull_request", closing(pr)));
        rig.clock.advance(Duration.ofSeconds(8));
        loop.converges();
    }

    @Test
    void aDeliveryThatCannotBeTakenIsToldWhy() {
        var unsigned = HttpRequest.newBuilder(URI.create(rig.api().url() + "/webhooks/github"))
                .POST(HttpRequest.BodyPublishers.ofString("{}"));

        assertThat(outcome(delivery("ping", "{}"))).isEqualTo("ignored");
        assertRefused(unsigned, 401, "Give the webhook a secret");
        assertRefused(delivery("ping", "{}").POST(HttpRequest.BodyPublishers.ofString("{ }")), 401, "does not match");
        assertRefused(
                unsigned.header("X-Hub-Signature-256", Webhooks.sign("{}".getBytes(UTF_8))), 400, "X-GitHub-Event");
        assertRefused(delivery("ping", "zen"), 400, "application/json");
        assertRefused(delivery("ping", " ".repeat(2 * 1024 * 1024) + "{}"), 413, "2 MiB");
    }

    private void assertRefused(HttpRequest.Builder delivery, int status, String remedy) {
        ServiceClient.Answer answer = rig.api().send(delivery);
        assertThat(answer.status()).as(answer.text()).isEqualTo(status);
        assertThat(answer.detail()).contains(remedy);
    }
}

package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import io.reviewloop.platform.database.DatabaseOutage;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeWebhookSender;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestRigPool;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;
import org.springframework.boot.health.actuate.endpoint.HealthEndpointGroups;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Tests what an operator sees: metrics, health checks and the log. */
@ExtendWith(OutputCaptureExtension.class)
@Isolated("All services in a JVM share their counters and their log")
class MetricsHealthAndLogTest extends ScenarioTestBase {
    /** The log masks the secrets of whichever service started last. */
    @BeforeAll
    static void restartService() throws IOException {
        TestRigPool.borrow().stop();
    }

    /** Returns the metric values, keyed by name and labels in the Prometheus format. */
    private Map<String, Double> scrape() {
        return rig.api()
                .get("/actuator/prometheus")
                .text()
                .lines()
                .filter(line -> line.startsWith("reviewloop_"))
                .map(line -> line.substring("reviewloop_".length()).split(" ", -1))
                .collect(Collectors.toMap(parts -> parts[0], parts -> Double.valueOf(parts[1])));
    }

    @Test
    void aRoundShowsInTheMetricsAndItsLogLinesNameTheLoop(CapturedOutput output) {
        // Counts are cached for a second, and the cached ones may describe another test's loops.
        rig.clock.advance(Duration.ofSeconds(2));
        Map<String, Double> before = scrape();
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.replace("a.txt", "line 1\n", "line 0\n"));
        github.faults().once("resolveReviewThread", FaultInjector.Fault.BAD_GATEWAY);
        LoggingSystem logging = rig.bean(LoggingSystem.class);
        logging.setLogLevel("io.reviewloop.loop", LogLevel.INFO);
        LoopHandle loop;
        try {
            loop = register(pr);
            waitOutReadLag(loop);
            loop.converges();
        } finally {
            logging.setLogLevel("io.reviewloop.loop", null);
        }

        assertThat(output.getOut())
                .contains("INFO  [loop %d] %s#1 [CONVERGED"
                        .formatted(loop.id(), pr.repository().name()));
        eventually(() -> {
            Map<String, Double> after = scrape();
            Map<String, Double> growth = new HashMap<>();
            after.forEach((name, value) -> growth.put(name, value - before.getOrDefault(name, 0.0)));
            assertThat(growth)
                    .containsEntry("loops{state=\"converged\"}", 1.0)
                    .containsEntry("rounds", 2.0)
                    .containsEntry("writes_total{kind=\"push\",outcome=\"done\"}", 1.0)
                    .containsEntry("writes_total{kind=\"resolve\",outcome=\"unanswered\"}", 1.0)
                    .containsEntry("writes_total{kind=\"resolve\",outcome=\"done\"}", 1.0)
                    .containsEntry("pass_failures_total{cause=\"github_unavailable\"}", 1.0);
            assertThat(growth.get("passes_seconds_count")).isGreaterThan(1);
            assertThat(after)
                    .containsEntry("database_up", 1.0)
                    .containsEntry("work_slots", 4.0)
                    .containsEntry("work_slots_busy", 0.0)
                    .containsEntry("probe_age_seconds", 0.0)
                    .containsKeys("backlog{queue=\"outbox\"}", "backlog_age_seconds{queue=\"passes\"}");
            assertThat(after.get("github_points_left{credential=\"token\"}")).isPositive();
        });
    }

    @Test
    void aHandOffHasItsCauseInTheApiTheNotificationAndTheMetrics() {
        var pr = pullRequest();
        pr.copilot().will(sampleReview("28-fail-too-many-files.md"));

        LoopHandle loop = register(pr);

        assertThat(loop.handsOff()).contains("maximum number of files (300)");
        assertThat(loop.current().cause()).isEqualTo("review_declined");
        assertThat(pr.copilot().requests()).isOne();
        eventually(() -> assertThat(rig.webhook.receivedFor(loop.id()))
                .extracting(each -> each.json().at("/loop/cause").asString())
                .containsExactly("review_declined"));
        rig.clock.advance(Duration.ofSeconds(2));
        assertThat(scrape().get("loops_by_cause{cause=\"review_declined\"}")).isPositive();
    }

    @Test
    void theRunningServiceMasksItsOwnSecrets(CapturedOutput output) {
        LoggerFactory.getLogger("a.library")
                .error("Sent {}", FakeWebhookSender.SECRET, new IOException(Sandbox.TOKEN + " " + TestRig.API_TOKEN));

        assertThat(output.getOut()).contains("ERROR Sent ***", "IOException: *** ***");
    }

    @Test
    void metricsNeedATokenAndOnlyReadinessNeedsTheDatabase() {
        var stranger = new ServiceRestClient(rig.api().url(), "wrong");
        var groups = rig.bean(HealthEndpointGroups.class);

        assertThat(stranger.get("/actuator/prometheus").status()).isEqualTo(401);
        for (String probe : List.of("", "/liveness", "/readiness")) {
            var withNoToken = HttpRequest.newBuilder(URI.create(stranger.url() + "/actuator/health" + probe));
            assertThat(stranger.send(withNoToken).json().path("status").asString())
                    .as(probe)
                    .isEqualTo("UP");
        }
        assertThat(groups.get("readiness").isMember("db")).isTrue();
        assertThat(groups.get("liveness").isMember("db")).isFalse();
    }

    @Test
    void aNamedTokenGetsA503WhileTheDatabaseIsDown() {
        var scraper = new ServiceRestClient(
                rig.api().url(),
                rig.api()
                        .post("/api/v1/tokens", Map.of("name", "scraper-in-an-outage", "scope", "READ"))
                        .json()
                        .path("secret")
                        .asString());
        // A token's first use is written to the database. This trigger fails that write with the error of a server that
        // is shutting down.
        rig.sql("""
                CREATE FUNCTION shut_down() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE cannot_connect_now; END';
                CREATE TRIGGER outage BEFORE UPDATE ON named_token EXECUTE FUNCTION shut_down()""");
        try {
            for (String path : List.of("/actuator/prometheus", "/api/v1/loops")) {
                ServiceRestClient.Response response = scraper.get(path);
                assertThat(response.status()).as(path).isEqualTo(503);
                assertThat(response.detail()).isEqualTo(DatabaseOutage.MESSAGE);
            }
        } finally {
            rig.sql("DROP FUNCTION shut_down CASCADE");
        }
        assertThat(scraper.get("/actuator/prometheus").status()).isEqualTo(200);
    }

    @Test
    void theConnectionPoolHasItsSettingsAndItsMetrics() {
        HikariDataSource pool = rig.bean(HikariDataSource.class);

        assertThat(pool.getConnectionTimeout()).as("a default").isEqualTo(5000);
        assertThat(pool.getDataSourceProperties()).as("a default").containsKey("socketTimeout");
        assertThat(pool.getMinimumIdle()).as("an argument").isOne();
        assertThat(rig.api().get("/actuator/prometheus").text())
                .contains("hikaricp_connections_active", "jdbc_connections_active", "jvm_memory_used_bytes");
    }
}

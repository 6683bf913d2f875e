package io.reviewloop.scenarios.settings;

import static io.reviewloop.notification.NotificationDelivery.State.DELIVERED;
import static io.reviewloop.notification.NotificationDelivery.State.FAILED;
import static io.reviewloop.notification.NotificationDelivery.State.PENDING;
import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.testing.LoopHandle.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import io.reviewloop.loop.LoopView;
import io.reviewloop.notification.NotificationDelivery;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.testing.WebhookReceiver;
import jakarta.mail.internet.MimeMessage;
import java.io.IOException;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class NotificationsTest extends ScenarioTestBase {
    private static final String EMAIL = "email:dev@example.invalid";

    private static WebhookReceiver slack;
    private static WebhookReceiver teams;
    private static GreenMail smtp;
    private static int smtpPort;

    @BeforeAll
    static void startDestinations() throws IOException {
        slack = new WebhookReceiver();
        teams = new WebhookReceiver();
        startMailServer();
        smtpPort = smtp.getSmtp().getPort();
    }

    private static void startMailServer() {
        var setup = new ServerSetup(smtpPort, "127.0.0.1", ServerSetup.PROTOCOL_SMTP);
        setup.setServerStartupTimeout(20_000);
        smtp = new GreenMail(setup);
        smtp.start();
        smtp.setUser("loop@example.invalid", "loop", "password");
    }

    @AfterAll
    static void stopDestinations() {
        slack.close();
        teams.close();
        smtp.stop();
    }

    @Override
    protected List<String> settings() {
        return List.of(
                "spring.mail.host=127.0.0.1",
                "spring.mail.port=" + smtpPort,
                "spring.mail.username=loop",
                "spring.mail.password=password",
                "reviewloop.notify.slack.url=" + slack.url() + "/s3cret",
                "reviewloop.notify.email.from=Prüfer <loop@example.invalid>",
                "reviewloop.notify.routes.dev.authors=@Author",
                "reviewloop.notify.routes.dev.types=loop.converged",
                "reviewloop.notify.routes.dev.email.to=dev@example.invalid",
                "reviewloop.notify.routes.pay.repositories=pay/*",
                "reviewloop.notify.routes.pay.slack.url=" + slack.url() + "/s3cret",
                "reviewloop.notify.routes.pay.teams.url=" + teams.url() + "?sig=s3cret",
                "reviewloop.notify.routes.stranger.authors=stranger",
                "reviewloop.notify.routes.stranger.teams.url=" + teams.url() + "?sig=s3cret");
    }

    @BeforeEach
    void emptyTheDestinations() throws Exception {
        slack.reset();
        teams.reset();
        smtp.purgeEmailFromAllMailboxes();
    }

    @Test
    void eachRouteGetsOneMessageThatSaysWhatHappenedAndWhatToDo() throws Exception {
        var pr = github.createRepository("pay/till", Map.of("README.md", "# Till\n"))
                .openPullRequest("Größe <!channel>\r\nBcc: eve@example.invalid", Map.of("a.txt", "line 1\n"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().judges("Off by one", "escalate.design", "A trade-off.");

        LoopView loop = register(pr).converges();

        assertThat(awaitDeliveries())
                .allMatch(delivery -> delivery.state() == DELIVERED && delivery.loopId() == loop.id())
                .extracting(NotificationDelivery::type, NotificationDelivery::channel)
                .containsExactly(
                        tuple("loop.converged", "teams:pay"),
                        tuple("loop.converged", EMAIL),
                        tuple("loop.converged", "slack"),
                        tuple("loop.converged", "webhook"),
                        tuple("findings.escalated", "teams:pay"),
                        tuple("findings.escalated", "slack"),
                        tuple("findings.escalated", "webhook"));
        String headline = "1 needs you: pay/till#1 has converged";
        assertThat(slack.all()).hasSize(2);
        assertThat(slack.all().get(1).body()).contains(headline, "&lt;!channel&gt;", "Decide each", loop.page());
        assertThat(teams.all().get(1).body()).contains(headline, "Größe", "Decide each", loop.page());
        assertThat(smtp.getReceivedMessages()).hasSize(1);
        MimeMessage mail = smtp.getReceivedMessages()[0];
        assertThat(mail.getSubject()).isEqualTo("[ReviewLoop] " + headline);
        assertThat(mail.getHeader("From", null)).startsWith("=?UTF-8?");
        assertThat((String) mail.getContent()).contains("Größe <!channel> Bcc:", "Decide each", loop.page());
    }

    @Test
    void hangingChannelsDelayNoOtherChannelAndNoLoop() {
        slack.hang();
        teams.hang();
        try {
            sendTest();
            eventually(() -> assertThat(List.of(slack.all(), teams.all())).noneMatch(List::isEmpty));

            var loop = register(pullRequest());

            notificationsUpTo(loop, "loop.converged");
            assertThat(deliveryLog()).allMatch(delivery -> delivery.lastError() == null);
        } finally {
            slack.release();
            teams.release();
        }
        assertThat(awaitDeliveries())
                .filteredOn(delivery -> delivery.channel().equals("teams:pay"))
                .extracting(NotificationDelivery::type)
                .containsExactly("test");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void retryAfterHoldsTheWholeChannelExceptForATestMessage(boolean asDate) {
        var inTenMinutes = rig.clock.instant().plusSeconds(600).atOffset(ZoneOffset.UTC);
        String header = asDate ? DateTimeFormatter.RFC_1123_DATE_TIME.format(inTenMinutes) : "600";
        slack.failOnce(429, Map.of("Retry-After", header), "rate_limited");
        sendTest();
        eventually(() -> assertThat(latest("slack").lastError()).isEqualTo("HTTP 429 rate_limited."));

        sendTest();

        eventually(() -> assertThat(latest("slack").state()).isEqualTo(DELIVERED));

        register(pullRequest()).converges();

        eventually(() ->
                assertThat(latest("webhook")).matches(each -> each.loopId() != null && each.state() == DELIVERED));
        assertThat(slack.all()).hasSize(2);
        assertThat(latest("slack").nextAttemptAt())
                .isAfter(inTenMinutes.toInstant().minusSeconds(2));
        rig.clock.advance(Duration.ofSeconds(601));
        assertThat(awaitDeliveries()).allMatch(delivery -> delivery.state() == DELIVERED);
    }

    @Test
    void aPermanentFailureIsNotRetriedAndNoUrlIsShown() {
        slack.failOnce(410, Map.of(), "channel_is_archived");
        teams.failOnce(404, Map.of(), "No flow at /hook?sig=s3cret");
        smtp.getUserManager().getUser("loop").setPassword("changed");
        try {
            sendTest();

            assertThat(awaitDeliveries())
                    .filteredOn(delivery -> delivery.state() == FAILED)
                    .hasSize(3)
                    .allMatch(delivery -> delivery.attempts() == 1 && delivery.nextAttemptAt() == null);
        } finally {
            smtp.getUserManager().getUser("loop").setPassword("password");
        }
        assertThat(rig.api().get("/api/v1/deliveries").text())
                .contains("HTTP 410 channel_is_archived", "HTTP 404", "spring.mail.password")
                .doesNotContain("s3cret", "localhost");
    }

    @Test
    void mailWaitsForItsServerAndKeepsItsMessageId() throws Exception {
        smtp.stop();
        try {
            sendTest();
            eventually(() -> assertThat(latest(EMAIL).lastError()).startsWith("No answer: the connection was refused"));
            assertThat(rig.api().get("/actuator/health").status()).isEqualTo(200);
        } finally {
            startMailServer();
        }
        awaitDeliveries();

        // Simulates a crash after sending the mail but before recording the delivery.
        rig.sql("UPDATE delivery SET delivered_at = NULL, due_at = 'epoch' WHERE channel LIKE 'email:%'");

        awaitDeliveries();
        MimeMessage[] copies = smtp.getReceivedMessages();
        assertThat(copies).hasSize(2);
        assertThat(copies[1].getMessageID()).isEqualTo(copies[0].getMessageID()).endsWith("@example.invalid>");
    }

    @Test
    void aTestMessageReachesEveryChannelAndTheLogIsPaged() {
        JsonNode queued = sendTest();

        assertThat(queued.path("channels"))
                .extracting(JsonNode::asString)
                .containsExactly("webhook", "slack", EMAIL, "teams:pay");
        List<NotificationDelivery> all = awaitDeliveries();
        assertThat(all).hasSize(4).allMatch(delivery -> delivery.state() == DELIVERED && delivery.loopId() == null);
        assertThat(slack.all().get(0).body()).contains("test message", rig.api().url());
        List<WebhookReceiver.Received> posted = rig.webhook.all();
        assertThat(posted.get(posted.size() - 1).body()).endsWith("\"type\":\"test\",\"loop\":null}");
        assertThat(posted.get(posted.size() - 1).signature()).matches("sha256=\\p{XDigit}{64}");
        String next =
                rig.api().get("/api/v1/deliveries?limit=3").json().path("next").asString();
        assertThat(deliveryLog("?cursor=" + next)).containsExactly(all.get(3));
    }

    /** Runs last, because it restarts the service. */
    @Test
    @Order(Integer.MAX_VALUE)
    void withNoChannelLeftATestMessageIsRejectedAndPendingDeliveriesFail() {
        slack.failOnce(503, Map.of("Retry-After", "600"), "");
        sendTest();
        eventually(() -> assertThat(latest("slack").lastError()).isNotNull());

        rig.runWith(List.of("reviewloop.notify.webhook.url="));
        rig.clock.advance(Duration.ofMinutes(61));

        var response = rig.api().post("/api/v1/notifications/test", "");
        assertThat(response.status()).isEqualTo(409);
        assertThat(response.detail()).contains("reviewloop.notify.slack.url");
        awaitDeliveries();
        assertThat(latest("slack").lastError()).contains("no longer set");
    }

    private JsonNode sendTest() {
        var response = rig.api().post("/api/v1/notifications/test", "");
        assertThat(response.status()).as(response.text()).isEqualTo(202);
        return response.json();
    }

    private List<NotificationDelivery> awaitDeliveries() {
        eventually(() -> assertThat(deliveryLog()).noneMatch(delivery -> delivery.state() == PENDING));
        return deliveryLog();
    }

    private NotificationDelivery latest(String channel) {
        return deliveryLog().stream()
                .filter(delivery -> delivery.channel().equals(channel))
                .findFirst()
                .orElseThrow();
    }

    private List<NotificationDelivery> deliveryLog() {
        return deliveryLog("");
    }

    private List<NotificationDelivery> deliveryLog(String query) {
        return JsonMapper.shared()
                .readerForListOf(NotificationDelivery.class)
                .readValue(rig.api().get("/api/v1/deliveries" + query).json().path("items"));
    }
}

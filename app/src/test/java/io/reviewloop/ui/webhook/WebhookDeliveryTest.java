package io.reviewloop.ui.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.WebhookHint;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.startup.SettingsTest;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.List;
import org.assertj.core.api.InstanceOfAssertFactories;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletRequest;
import tools.jackson.databind.JsonNode;

/** Tests verifying a webhook delivery's signature and parsing its body. */
class WebhookDeliveryTest {
    private static final String DIGEST = "757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17";
    private static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 7);

    private static JsonNode payload(String action, String more) {
        return WebhookPayloadParser.parse(
                """
                {"action": "%s", "repository": {"full_name": "harbour/ferry"}, "pull_request": {"node_id": "PR_1", "number": 7}%s}""".formatted(action, more.isEmpty() ? "" : ", " + more).getBytes(UTF_8));
    }

    @Test
    void gitHubsTestVectorMatchesAndSimilarSignaturesDoNot() {
        var signature = new WebhookSignatureVerifier("It's a Secret to Everybody");
        byte[] body = "Hello, World!".getBytes(UTF_8);

        assertThat(signature.matches("sha256=" + DIGEST, body)).isTrue();
        assertThat(signature.matches("sha256=" + DIGEST, "Hello, World!\n".getBytes(UTF_8)))
                .isFalse();
        assertThat(List.of(
                        "",
                        "sha256=",
                        DIGEST,
                        "sha1=" + DIGEST,
                        "sha256=" + DIGEST.substring(0, 62),
                        "sha256=" + DIGEST + "00"))
                .noneMatch(header -> signature.matches(header, body));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pull_request                | opened reopened closed synchronize ready_for_review converted_to_draft
            pull_request                | labeled unlabeled edited review_requested review_request_removed
            pull_request_review         | submitted edited dismissed
            pull_request_review_comment | created edited deleted
            pull_request_review_thread  | resolved unresolved
            """)
    void anEventNamesItsPullRequest(String event, String actions) {
        assertThat(actions.split(" ", -1))
                .allSatisfy(action -> assertThat(WebhookPayloadParser.toHint(event, payload(action, "")))
                        .get(InstanceOfAssertFactories.type(WebhookHint.PullRequestEvent.class))
                        .extracting(WebhookHint.PullRequestEvent::nodeId, WebhookHint.PullRequestEvent::ref)
                        .containsExactly(new NodeId("PR_1"), REF));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            check_run   | completed | "check_run": {"head_sha": "abc", "pull_requests": []}
            check_suite | completed | "check_suite": {"head_sha": "abc"}
            status      | ''        | "sha": "abc", "state": "failure"
            """)
    void aFinishedCheckNamesItsCommit(String event, String action, String more) {
        assertThat(WebhookPayloadParser.toHint(event, payload(action, more)))
                .contains(new WebhookHint.CheckFinished(new CommitId("abc")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ping                      | ''        | ''
            installation              | created   | ''
            installation_repositories | added     | ''
            pull_request              | assigned  | ''
            issue_comment             | created   | "issue": {"number": 7}
            check_run                 | created   | "check_run": {"head_sha": "abc"}
            check_run                 | completed | "check_run": {"head_sha": "a\\u0000"}
            status                    | ''        | "sha": "abc", "state": "pending"
            status                    | ''        | "sha": "abc", "state": "success", "context": "reviewloop"
            pull_request              | opened    | "repository": {"full_name": ["harbour/ferry"]}
            pull_request              | opened    | "pull_request": {"number": 99999999999999}
            pull_request              | opened    | "pull_request": null
            """)
    void otherEventsAndMalformedPayloadsAreIgnored(String event, String action, String more) {
        assertThat(WebhookPayloadParser.toHint(event, payload(action, more))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            pull_request_review         | submitted | "review": {"state": "approved", "body": null}
            pull_request_review         | submitted | "review": {"state": "commented", "body": "Overview"}
            pull_request_review_comment | created   | "comment": {"body": "> <!-- reviewloop:reply action=FIX rule=a -->\\nNo."}
            issue_comment               | created   | "issue": {"number": 7, "pull_request": {}}, "comment": {"body": "Hm."}
            issue_comment               | deleted   | "issue": {"number": 7, "pull_request": {}}, "comment": {"body": "<!-- reviewloop:status digest=ab -->"}
            """)
    void anEventThatOnlyResemblesOurOwnWriteIsNotTreatedAsAnEcho(String event, String action, String more) {
        assertThat(((WebhookHint.PullRequestEvent) WebhookPayloadParser.toHint(event, payload(action, more))
                                .orElseThrow())
                        .echoOf())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"reviewloop.max-rounds=30", "reviewloop.github.webhook-secret= "})
    void withoutASecretWebhooksAreOffAndSaySo(String setting) throws IOException {
        var meters = new SimpleMeterRegistry();
        var controller = new WebhookController(SettingsTest.read(setting).github(), null, meters);

        assertThatThrownBy(() -> controller.receive(new MockHttpServletRequest()))
                .isInstanceOfSatisfying(
                        Problem.class, problem -> assertThat(problem.kind()).isEqualTo(Problem.Kind.NOT_FOUND))
                .hasMessageContaining("reviewloop.github.webhook-secret");
        assertThat(meters.counter("reviewloop.webhooks", "outcome", "off").count())
                .isOne();
    }

    @Test
    void aFormEncodedPayloadIsReadLikeJson() {
        String json = "{\"title\": \"1 + 1 & Fähre 100%\"}";

        assertThat(WebhookPayloadParser.parse(("payload=" + URLEncoder.encode(json, UTF_8)).getBytes(UTF_8)))
                .isEqualTo(WebhookPayloadParser.parse(json.getBytes(UTF_8)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "[]", "null", "{", "payload=", "payload=%zz", "Hello, World!"})
    void aBodyThatIsNotAJsonObjectIsRejectedWithTheRemedy(String body) {
        assertThatThrownBy(() -> WebhookPayloadParser.parse(body.getBytes(UTF_8)))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("application/json");
    }
}

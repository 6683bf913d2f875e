package io.reviewloop.sandbox;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** The sandbox's behaviour that cannot be tried on github.com. The service's test package {@code live} has the rest. */
class SandboxTest {
    private Sandbox sandbox;
    private FakePullRequest pr;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        sandbox = Sandbox.start(folder, Clock.systemUTC(), Sandbox.Schema.OLDER);
        pr = sandbox.createRepository("harbour/ferry", Map.of("README.md", "# Ferry\n"))
                .openPullRequest("Edit", Map.of("a.txt", "a\n"));
    }

    @AfterEach
    void stop() {
        sandbox.close();
    }

    private JsonNode call(String document) {
        return new ServiceRestClient(sandbox.url(), Sandbox.TOKEN)
                .post("/api/graphql", Map.of("query", document.replace("ID", '"' + pr.id() + '"')))
                .json();
    }

    @Test
    void anOlderHostRefusesADocumentWithCopilotsFields() {
        JsonNode answer =
                call("{ node(id: ID) { ... on PullRequest { reviews(first: 1) { nodes { isCopilotCodeReview } } } } }");

        assertThat(answer.has("data")).isFalse();
        assertThat(answer.at("/errors/0/message").asString()).contains("isCopilotCodeReview");
    }

    @Test
    void aMentionSummonsTheCodingAgent() {
        call("mutation { addComment(input: {subjectId: ID, body: \"Ask @Copilot\"}) { __typename } }");

        assertThat(sandbox.takeBotTriggers()).containsExactly("Ask @Copilot");
    }

    @Test
    void aCommandInACodeBlockStartsABotAndIsNotARequest() {
        FakeReviewBot bugbot = pr.bugbot();
        bugbot.willAlways(number -> new BotScript.Silence());

        call("mutation { addComment(input: {subjectId: ID, body: \"bugbot run\\n<!-- marker -->\"}) { __typename } }");
        call("mutation { addComment(input: {subjectId: ID, body: \"```\\ncursor review\\n```\"}) { __typename } }");

        assertThat(bugbot.requests()).isEqualTo(2);
        assertThat(sandbox.takeBotTriggers()).containsExactly("```\ncursor review\n```");
    }
}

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
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Where the sandbox has to be as strict as GitHub, though the service never tries it. */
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
        return new ServiceClient(sandbox.url(), Sandbox.TOKEN)
                .post("/api/graphql", Map.of("query", document.replace("ID", '"' + pr.id() + '"')))
                .json();
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "74, 1", "75, 2", "100, 2"})
    void aQueryCostsAHundredthOfItsPossibleRequests(int pullRequests, int points) {
        String query =
                "{ rateLimit { cost } nodes(ids: [%s]) { ... on PullRequest { reviews(last: 1) { nodes { id } } reviewRequests(first: 20) { nodes { __typename } } } } }";

        assertThat(call(query.formatted("ID ".repeat(pullRequests)))
                        .at("/data/rateLimit/cost")
                        .asInt())
                .isEqualTo(points);
    }

    @Test
    void nestedConnectionsMultiply() {
        String query =
                "{ rateLimit { cost } nodes(ids: [ID ID ID]) { ... on PullRequest { reviewThreads(first: 100) { nodes { comments(first: 1) { nodes { id } } } } } } }";

        assertThat(call(query).at("/data/rateLimit/cost").asInt()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            { node(id: ID) { ... on PullRequest { reviews { nodes { id } } } } }                              | from 1 to 100
            { node(id: ID) { ... on PullRequest { reviews(first: 101) { nodes { id } } } } }                  | from 1 to 100
            { node(id: ID) { ... on PullRequest { reviews(first: 1) { nodes { isCopilotCodeReview } } } } }   | isCopilotCodeReview
{ repository(owner: "harbour", name: "ferry") { collaborators { edges { permission } } } }        | from 1 to 100
""")
    void aDocumentThatGitHubWouldRefuseFailsWhole(String document, String message) {
        JsonNode answer = call(document);

        assertThat(answer.has("data")).isFalse();
        assertThat(answer.at("/errors/0/message").asString()).contains(message);
    }

    @Test
    void aQueryForOverHalfAMillionNodesIsRefused() {
        String query =
                "{ nodes(ids: [%s]) { ... on PullRequest { reviewThreads(first: 100) { nodes { comments(first: 100) { nodes { id } } } } } } }";

        assertThat(call(query.formatted("ID ".repeat(49))).has("errors")).isFalse();
        assertThat(call(query.formatted("ID ".repeat(50))).at("/errors/0/type").asString())
                .isEqualTo("MAX_NODE_LIMIT_EXCEEDED");
    }

    @Test
    void aRequestWithoutUnionDropsThePeople() {
        pr.requestReviewFrom(Account.writer("teammate"));

        call("mutation { requestReviewsByLogin(input: {pullRequestId: ID, botLogins: []}) { __typename } }");

        assertThat(pr.requestedPeople()).isEmpty();
    }

    @Test
    void aMentionSummonsTheCodingAgent() {
        call("mutation { addComment(input: {subjectId: ID, body: \"Ask @Copilot\"}) { __typename } }");

        assertThat(sandbox.takeSummons()).containsExactly("Ask @Copilot");
    }

    @Test
    void aBodyAboveTheLimitIsRefused() {
        JsonNode answer = call("mutation { addComment(input: {subjectId: ID, body: \"%s\"}) { __typename } }"
                .formatted("x".repeat(65_537)));

        assertThat(answer.at("/errors/0/message").asString()).contains("Body is too long");
        assertThat(pr.comments()).isEmpty();
    }
}

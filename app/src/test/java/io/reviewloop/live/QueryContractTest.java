package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.live.ContractTestApiClient.Response;
import io.reviewloop.live.LiveSettings.Variable;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** Tests what a query costs, how large it may be, and how errors are reported. */
class QueryContractTest extends ContractTestBase {
    /** Queries these fields for the same pull request, repeated {@code times} times in one call. */
    private Response batch(int times, String fields) {
        return user.graphQl(
                "query($ids: [ID!]!) { rateLimit { cost } nodes(ids: $ids) { ... on PullRequest { %s } } }"
                        .formatted(fields),
                Map.of("ids", Collections.nCopies(times, sharedPullRequest().id())));
    }

    @ParameterizedTest
    @CsvSource({"1, 1", "74, 1", "75, 2", "100, 2"})
    void aQueryCostsAHundredthOfItsPossibleRequests(int pullRequests, String points) {
        Response answer = batch(
                pullRequests, "reviews(last: 1) { nodes { id } } reviewRequests(first: 20) { nodes { __typename } }");

        assertThat(text(answer.json(), "/data/rateLimit/cost")).isEqualTo(points);
    }

    @Test
    void nestedConnectionsMultiplyTheCost() {
        Response answer = batch(3, "reviewThreads(first: 100) { nodes { comments(first: 1) { nodes { id } } } }");

        assertThat(text(answer.json(), "/data/rateLimit/cost")).isEqualTo("3");
    }

    @Test
    void theHeadersAndTheQueryGiveTheSameResetTime() {
        Response answer = user.graphQl("{ rateLimit { resetAt } }", Map.of());

        assertThat(answer.headers().firstValueAsLong("x-ratelimit-remaining")).isPresent();
        assertThat(answer.headers().firstValueAsLong("x-ratelimit-reset"))
                .hasValue(Instant.parse(text(answer.json(), "/data/rateLimit/resetAt"))
                        .getEpochSecond());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reviews { nodes { id } }                              | reviews
            reviews(first: 101) { nodes { id } }                  | reviews
            repository { collaborators { edges { permission } } } | collaborators
            """)
    void aConnectionNeedsAPageSizeOfAtMostAHundred(String fields, String connection) {
        Response answer = batch(1, fields);

        assertThat(text(answer.firstError(), "/message")).contains("`%s` connection".formatted(connection));
        assertThat(answer.json().path("data").findPath(connection)).isEmpty();
    }

    @Test
    void moreThanAHundredIdsAreRefused() {
        assertThat(text(batch(101, "id").firstError(), "/type")).isEqualTo("ARGUMENT_LIMIT");
    }

    @Test
    void aQueryForOverHalfAMillionNodesIsRefused() {
        String fields = "reviewThreads(first: 100) { nodes { comments(first: 100) { nodes { id } } } }";

        assertThat(batch(49, fields).json().at("/data/nodes")).hasSize(49);
        assertThat(text(batch(50, fields).firstError(), "/type")).isEqualTo("MAX_NODE_LIMIT_EXCEEDED");
    }

    @Test
    void oneUnknownFieldFailsTheWholeDocument() {
        Response answer = batch(1, "id noSuchField");

        assertThat(text(answer.firstError(), "/message")).contains("noSuchField");
        assertThat(answer.json().has("data")).isFalse();
    }

    @Test
    void anUnknownIdIsNullAndLeavesTheRestIntact() {
        String known = sharedPullRequest().id();

        Response answer = user.graphQl(
                "query($ids: [ID!]!) { nodes(ids: $ids) { id } }", Map.of("ids", List.of(known, "PR_unknown")));

        assertThat(texts(answer.json().at("/data/nodes"), "/id")).containsExactly(known, "");
        assertThat(text(answer.firstError(), "/type")).isEqualTo("NOT_FOUND");
        assertThat(texts(answer.firstError().path("path"), "")).containsExactly("nodes", "1");
    }

    @Test
    void anUnknownPullRequestIsNullWithAnErrorAtItsPath() {
        Response answer = user.graphQl(
                "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { id pullRequest(number: 2000000000) { id } } }",
                Map.of("owner", settings.owner(), "name", settings.repositoryName()));

        assertThat(text(answer.firstError(), "/type")).isEqualTo("NOT_FOUND");
        assertThat(texts(answer.firstError().path("path"), "")).containsExactly("repository", "pullRequest");
        assertThat(text(answer.json(), "/data/repository/id")).isNotEmpty();
    }

    @Test
    void restAnswers404WithAMessageForAnUnknownJob() {
        Response answer = user.get("/repos/%s/actions/jobs/0/logs".formatted(settings.get(Variable.REPOSITORY)));

        assertThat(answer.status()).isEqualTo(404);
        assertThat(text(answer.json(), "/message")).isEqualTo("Not Found");
    }

    @Test
    void aWrongTokenGets401() {
        Response answer = new ContractTestApiClient(settings, "not-a-token").graphQl("{ viewer { login } }", Map.of());

        assertThat(answer.status()).isEqualTo(401);
        assertThat(text(answer.json(), "/message")).isEqualTo("Bad credentials");
    }

    @Test
    void aPullRequestsAddressFollowsFromItsRepositoryAndNumber() {
        JsonNode pullRequest = read(sharedPullRequest(), "url number");

        assertThat(text(pullRequest, "/url"))
                .isEqualToIgnoringCase(settings.repositoryUrl() + "/pull/" + text(pullRequest, "/number"));
    }
}

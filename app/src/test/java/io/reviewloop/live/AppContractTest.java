package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.auth.GitHubAppKey;
import io.reviewloop.live.ContractTestApiClient.Response;
import io.reviewloop.live.LiveSettings.Variable;
import io.reviewloop.live.ScratchRepository.PullRequest;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests what an App's installation token can do without the organisation's Members permission. */
class AppContractTest extends ContractTestBase {
    private ContractTestApiClient app;
    private Instant tokenExpiry;

    @BeforeEach
    void signInAsTheInstallation() {
        if (app != null) {
            return;
        }
        var key = new GitHubAppKey(
                settings.get(Variable.APP_CLIENT_ID), Path.of(settings.get(Variable.APP_KEY)), Clock.systemUTC());
        var asApp = new ContractTestApiClient(settings, key.token());
        Response installations = asApp.get("/app/installations?per_page=100");
        assertThat(installations.status()).as(installations.body()).isEqualTo(200);
        JsonNode installation = installations
                .json()
                .valueStream()
                .filter(each -> text(each, "/account/login").equalsIgnoreCase(settings.owner()))
                .findFirst()
                .orElseThrow(() -> new AssertionError("Install the App on " + settings.repositoryUrl()));
        // The token gets only these permissions, whatever else the App has.
        Response token = asApp.post(
                "/app/installations/%s/access_tokens".formatted(text(installation, "/id")),
                Map.of(
                        "repositories",
                        List.of(settings.repositoryName()),
                        "permissions",
                        Map.of("contents", "write", "pull_requests", "write")));
        assertThat(token.status()).as(text(token.json(), "/message")).isEqualTo(201);
        tokenExpiry = Instant.parse(text(token.json(), "/expires_at"));
        var client = new ContractTestApiClient(settings, text(token.json(), "/token"));
        eventually(
                "a new token is soon accepted",
                () -> assertThat(
                                client.graphQl("{ viewer { login } }", Map.of()).status())
                        .isEqualTo(200));
        app = client;
    }

    @Test
    void theTokenLastsAboutAnHour() {
        assertThat(Duration.between(Instant.now(), tokenExpiry))
                .isBetween(Duration.ofMinutes(30), Duration.ofMinutes(65));
    }

    @Test
    void anAppThatEditsItsCommentIsItsEditor() {
        assertThatAnEditNamesItsEditor(app);
    }

    @Test
    void anAppHasNoViewerPermission() {
        assertThat(readRepository("viewerPermission").path("viewerPermission").isNull())
                .isTrue();
    }

    @Test
    void anAppRepliesAndResolvesUnderItsViewerLoginWithoutTheSuffix() {
        String thread = threadOnLine(sharedPullRequest(), 2);

        JsonNode reply = reply(app, thread, "Fixed.");

        assertThat(text(reply, "/state")).isEqualTo("SUBMITTED");
        assertThat(text(reply, "/author/__typename")).isEqualTo("Bot");
        assertThat(text(app.data("{ viewer { login } }", Map.of()), "/viewer/login"))
                .isEqualTo(text(reply, "/author/login") + "[bot]");
        assertThat(resolve(app, thread)).isTrue();
    }

    /**
     * This behaviour is undocumented. The sandbox assumes the harder case, in which an App must recognise its comments
     * by login.
     */
    @Test
    void viewerDidAuthorIsFalseForAnAppsOwnReply() {
        JsonNode reply = reply(app, threadOnLine(sharedPullRequest(), 2), "Fixed.");

        assertThat(text(reply, "/viewerDidAuthor")).isEqualTo("false");
    }

    @Test
    void anInstallationTokenMayRequestACopilotReview() {
        settings.assumeSet(Variable.BUY_REVIEWS);
        PullRequest pullRequest = newPullRequest();

        JsonNode payload = requestCopilot(app, pullRequest);

        assertThat(text(payload, "/success")).as("success in %s", payload).isEqualTo("true");
        assertThat(awaitCopilot(pullRequest, 1)).hasSize(1);
    }

    @Test
    void collaboratorsIncludeSomebodyWithAccessThroughATeam() {
        String login = settings.get(Variable.TEAM_MEMBER);

        JsonNode edge = readRepository("collaborators(login: \"%s\", first: 1) { edges { permission node { login } } }"
                        .formatted(login))
                .at("/collaborators/edges/0");

        assertThat(text(edge, "/node/login")).isEqualToIgnoringCase(login);
        assertThat(text(edge, "/permission")).isIn("WRITE", "MAINTAIN", "ADMIN");
    }

    @Test
    void aRequestedTeamIsForbiddenAndTheRestOfTheAnswerIsIntact() {
        String team = settings.get(Variable.TEAM);
        PullRequest pullRequest = newPullRequest();
        target.requestTeam(pullRequest.id(), team);
        String query = nodeQuery(
                "PullRequest", "headRefOid reviewRequests(first: 20) { nodes { requestedReviewer { __typename } } }");

        eventually("the team is hidden by an error at its own path", () -> {
            Response answer = app.graphQl(query, Map.of("id", pullRequest.id()));
            assertThat(text(answer.firstError(), "/type")).isEqualTo("FORBIDDEN");
            assertThat(texts(answer.firstError().path("path"), ""))
                    .containsExactly("node", "reviewRequests", "nodes", "0", "requestedReviewer");
            assertThat(text(answer.json(), "/data/node/headRefOid")).isEqualTo(pullRequest.firstCommit());
        });
    }

    private JsonNode readRepository(String fields) {
        return app.data(
                        "query($owner: String!, $name: String!) { repository(owner: $owner, name: $name) { %s } }"
                                .formatted(fields),
                        Map.of("owner", settings.owner(), "name", settings.repositoryName()))
                .path("repository");
    }
}

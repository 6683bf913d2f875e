package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.sandbox.ServiceRestClient.Response;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestThreads;
import java.io.ByteArrayInputStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class RestApiTest extends ScenarioTestBase {
    private static final String LOOPS = "/api/v1/loops";

    private static void assertProblem(Response response, int status, String... words) {
        assertThat(response.status()).as(response.text()).isEqualTo(status);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("application/problem+json");
        assertThat(response.detail()).contains(words);
    }

    @Test
    void onlyHealthAndTheOpenApiDocumentNeedNoToken() {
        var stranger = new ServiceRestClient(rig.api().url(), "wrong");

        assertProblem(stranger.get(LOOPS), 401, "Authorization: Bearer", "REVIEWLOOP_API_TOKEN");
        assertProblem(stranger.post(LOOPS, Map.of("pullRequest", pullRequest().url())), 401, "missing or wrong");
        assertProblem(
                stranger.send(HttpRequest.newBuilder(URI.create(stranger.url() + LOOPS))), 401, "missing or wrong");
        assertThat(stranger.get("/actuator/health").status()).isEqualTo(200);
        JsonNode description = stranger.get("/v3/api-docs").json();
        assertThat(description.path("paths").propertyNames())
                .contains(LOOPS, LOOPS + "/{id}/findings", LOOPS + "/{id}/resume");
        assertThat(description.at("/components/schemas/LoopView/properties").propertyNames())
                .contains(
                        "id",
                        "pullRequest",
                        "state",
                        "phase",
                        "cause",
                        "reason",
                        "round",
                        "worker",
                        "needsYou",
                        "proposalId",
                        "proof");
    }

    @Test
    void concurrentRegistrationsWithDifferentUrlFormsCreateOneLoop() {
        var pr = pullRequestWithSilentCopilot();
        List<String> spellings = List.of(
                pr.url(),
                " " + pr.url().toUpperCase(Locale.ROOT) + "/files?w=1#diff ",
                pr.repository().name() + "#1",
                pr.url().substring("http://".length()));

        List<Response> answers =
                TestThreads.mapInParallel(spellings, pasted -> rig.api().post(LOOPS, Map.of("pullRequest", pasted)));

        assertThat(answers).extracting(Response::status).containsExactlyInAnyOrder(201, 200, 200, 200);
        var loop = register(pr);
        assertThat(answers)
                .extracting(response -> response.json().path("id").asLong())
                .containsOnly(loop.id());
        assertThat(loop.awaitsReview(0).pullRequest()).isEqualTo(pr.url());
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"pullRequest": "ferry"}                                   | 400 | owner/repo#12
            {"pullRequest": "https://example.invalid/a/b/pull/1"}      | 400 | reviewloop.github.url
            {"pullRequest": "nobody/nothing#1"}                        | 404 | token has access
            {}                                                         | 400 | pullRequest is missing
            [1]                                                        | 400 | not a JSON object
            {"pullRequest":                                            | 400 | not a JSON object
            {"pullRequest": {"a": 1}}                                  | 400 | pullRequest must be a string
            {"pullRequest": "a/b#1", "singleIteraton": true}           | 400 | "singleIteraton" is not a member
            {"pullRequest": "a/b#1", "singleIteration": "maybe"}       | 400 | true or false
            {"pullRequest": "a/b#1", "effort": "HUGE"}                 | 400 | effort must be one of [LITE, BALANCED
            {"pullRequest": "a/b#1", "effort": 2}                      | 400 | effort must be one of [LITE, BALANCED
            {"pullRequest": "a/b#1", "mode": "DRYRUN"}                 | 400 | mode must be one of
            """)
    void aBadRegistrationNamesItsCause(String body, int status, String words) {
        assertProblem(rig.api().post(LOOPS, body), status, words);
    }

    @Test
    void aClosedPullRequestIsRefused() {
        var merged = pullRequest();
        merged.merge();

        assertProblem(rig.api().post(LOOPS, Map.of("pullRequest", merged.url())), 422, "is merged");
    }

    @Test
    void aRejectedGitHubTokenIsReportedWithTheRemedy() {
        github.faults().once("repository", FaultInjector.Fault.UNAUTHORIZED);

        assertProblem(
                rig.api().post(LOOPS, Map.of("pullRequest", pullRequest().url())),
                502,
                "rejected the token",
                "GITHUB_TOKEN");
    }

    @Test
    void aRequestAbove64KiBIsRefusedEvenWithoutALength() {
        String body = "{\"pullRequest\": \"a/b#1\"" + " ".repeat(64 * 1024) + "}";
        var chunked = HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body.getBytes(UTF_8)));

        assertProblem(rig.api().post(LOOPS, body), 413, "64 KiB");
        assertProblem(
                rig.api()
                        .send(rig.api()
                                .request(LOOPS)
                                .header("Content-Type", "application/json")
                                .POST(chunked)),
                413,
                "64 KiB");
    }

    @ParameterizedTest
    @CsvSource({
        "/999999, 404, no loop 999999", "/abc, 404, no such loop", "/999999/findings, 404, no loop",
                "/1/nothing, 404, /v3/api-docs",
        "?limit=501, 400, from 1 to 500", "?limit=many, 400, whole number", "?cursor=x, 400, `next`",
                "?state=DONE, 400, CONVERGED"
    })
    void aBadQueryNamesItsCause(String path, int status, String words) {
        assertProblem(rig.api().get(LOOPS + path), status, words);
    }

    @Test
    void listsAreFilteredAndPaged() {
        addLoopInAnotherRepository(LoopState.CONVERGED);
        rig.addLoops("harbour/listed", 3);
        String query = LOOPS + "?limit=2&state=CONVERGED&repository=HARBOUR/LISTED";

        JsonNode first = rig.api().get(query).json();
        JsonNode second = rig.api()
                .get(query + "&cursor=" + first.path("next").asString())
                .json();

        assertThat(first.path("items"))
                .extracting(loop -> loop.path("title").asString())
                .containsExactly("Change fare 1", "Change fare 2");
        assertThat(second.path("items"))
                .extracting(loop -> loop.path("title").asString())
                .containsExactly("Change fare 3");
        assertThat(second.path("next").isNull()).isTrue();
        assertThat(rig.api().get(query.replace("CONVERGED", "PAUSED")).json().path("items"))
                .isEmpty();
    }

    @Test
    void pauseStopAndResumeAreAcceptedOnlyInTheRightStates() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);

        assertProblem(rig.api().post(loop.path() + "/resume", ""), 409, "running already");
        assertThat(loop.act("pause").current().state()).isEqualTo(LoopState.PAUSED);
        assertThat(register(pr).current().state()).isEqualTo(LoopState.PAUSED);
        assertThat(loop.act("stop").current().state()).isEqualTo(LoopState.STOPPED);
        assertProblem(rig.api().post(loop.path() + "/pause", ""), 409, "Resume it");

        loop.resume().awaitsReview(0);
        assertThat(pr.copilot().requests())
                .as("the first request is still pending")
                .isEqualTo(1);
        pr.copilot().submit(CopilotScript.clean());
        loop.converges();
        assertProblem(rig.api().post(loop.path() + "/resume", ""), 409, "Register the pull request again");
    }

    @Test
    void registeringAtStartUpKeepsALoopsOptionsAndAManualStop() {
        var stopped = pullRequestWithSilentCopilot();
        register(stopped).act("stop");
        var single = pullRequest();
        register(singleIteration(single)).converges();

        assertThat(rig.loops().registerAtStart(stopped.url()).state()).isEqualTo(LoopState.STOPPED);
        assertThat(rig.loops().registerAtStart(single.url()))
                .extracting(LoopView::state, LoopView::singleIteration)
                .containsExactly(LoopState.ACTIVE, true);
    }

    @Test
    void aPauseInTheMiddleOfAFixEndsTheWorkerAndWritesNothing() {
        var pausePoint = new PausePoint();
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> pausePoint.pauseHere());
        var loop = register(singleIteration(pr));
        pausePoint.awaitReached();

        loop.act("pause");

        LoopHandle.eventually(
                () -> assertThat(pr.worker().tasks("fix").get(0).worktree()).doesNotExist());
        pausePoint.release();
        assertThat(loop.current().state()).isEqualTo(LoopState.PAUSED);
        assertThat(pr.mutations()).isEmpty();

        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.write("a.txt", "fixed\n"));
        assertThat(loop.resume().converges().needsYou()).isZero();
    }

    @Test
    void aStopBetweenTwoRepliesPreventsTheSecond() {
        var pr = pullRequest();
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        var loop = registerAndAwaitReviewRequest(pr);
        github.faults().before("addPullRequestReviewThreadReply", () -> loop.act("stop"));

        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this."), on("b.txt", 1, "Rename that.")));

        LoopHandle.eventually(() -> assertThat(loop.findings()).anyMatch(finding -> finding.replyUrl() != null));
        // Passes of one loop run one at a time, so the stopped pass has ended by the time the resumed pass fails.
        github.faults().always("node", FaultInjector.Fault.UNAUTHORIZED);
        loop.resume().reaches(LoopState.BLOCKED);
        assertThat(pr.threads())
                .extracting(thread -> thread.ourReplies().size())
                .containsExactly(1, 0);
    }

    @Test
    void aPauseAndAStopEachMakeOneLastEditOfTheStatusComment() {
        var pr = pullRequestWithSilentCopilot();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        var loop = register(pr);
        loop.awaitsReview(1);

        loop.act("pause");
        LoopHandle.eventually(() -> assertThat(statusComment(pr)).contains("paused at round 1", "Paused by a person"));
        int before = pr.mutations().size();

        loop.act("stop");
        LoopHandle.eventually(() -> assertThat(statusComment(pr)).contains("stopped at round 1"));
        rig.awaitRunningJobs();
        assertThat(pr.mutations()).hasSize(before + 1);
    }
}

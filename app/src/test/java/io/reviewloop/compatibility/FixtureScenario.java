package io.reviewloop.compatibility;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.guard.ToolCall;
import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeCodingAgent;
import io.reviewloop.sandbox.FakeIssueComment;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FakeWebhookSender;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.OAuthSignInEndpoint;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceProcess;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Uses a packaged service until every table has rows. For a new table, write a step and call it in {@link #run}, and
 * pass any settings that it needs to {@link #serve}.
 */
final class FixtureScenario implements AutoCloseable {
    private final Path jar;
    private final Sandbox github;
    private final List<String> settings;
    private final WebhookReceiver webhook = new WebhookReceiver();
    private final FakeRepository repository;
    private final List<FakePullRequest> pullRequests = new ArrayList<>();
    private ServiceProcess service;
    private ServiceRestClient api;

    FixtureScenario(Path jar, Sandbox github, List<String> settings) throws IOException {
        this.jar = jar;
        this.github = github;
        this.settings = settings;
        this.repository =
                github.createRepository("harbour/ferry", Map.of(".github/reviewloop.yml", "verify: test -f a.txt\n"));
    }

    /** Runs all steps, and leaves the service running but idle. */
    ServiceRestClient run() throws IOException, InterruptedException {
        serve("coding-agent");
        post("/loops/pause-all", "");
        post("/loops/resume-all", "");
        theCodingAgentFixes();

        serve("external");
        anExternalAgentClaimsATask();

        serve("command");
        aLoopFixesDeclinesAndEscalates();
        aFindingWithoutAThreadIsAnswered();
        aLoopIsHandedOffAtTheRecap();
        aRoundAwaitsApproval();
        aJudgeGivesNoUsableAnswer();
        aCommentPausesALoop();
        aLoopWaitsForAReview();
        theGuardHoldsACallAndQuarantines();
        aPersonSignsInAndMakesAToken();
        aLabelStartsALoop();
        aChannelIsRateLimited();
        serve("command", "reviewloop.github.writes-per-hour=1");
        aLoopWaitsForItsTurnToWrite();
        aWebhookTellsOfAPullRequestThatCannotBeRead();

        post("/record/closing", "");
        return api;
    }

    private void serve(String worker, String... extraSettings) throws IOException {
        stop();
        Stream<String> scenarioSettings = Stream.of(
                "server.port=0",
                "reviewloop.github.url=" + github.url(),
                "reviewloop.github.write-gap=0s",
                "reviewloop.github.writes-per-minute=10000",
                "reviewloop.poll.interval=200ms",
                "reviewloop.recap.interval=2",
                "reviewloop.github.webhook-secret=" + FakeWebhookSender.SECRET,
                "reviewloop.sign-in.client-id=" + OAuthSignInEndpoint.CLIENT_ID,
                "reviewloop.sign-in.client-secret=" + OAuthSignInEndpoint.CLIENT_SECRET,
                "reviewloop.sign-in.organisations=crew",
                "reviewloop.verify.profiles.ferry.repositories=harbour/ferry",
                "reviewloop.verify.profiles.ferry.timeout=5m",
                "reviewloop.watch.asked.repositories=harbour/*",
                "reviewloop.watch.asked.labels=loop",
                "reviewloop.verify.mode=host",
                "reviewloop.worker.confined=false",
                "reviewloop.worker.kind=" + worker,
                "reviewloop.worker.command=" + String.join(",", github.workerCommand()),
                "reviewloop.notify.webhook.url=" + webhook.url(),
                "reviewloop.notify.webhook.secret=" + WebhookReceiver.SECRET);
        service = new ServiceProcess(
                jar,
                Stream.concat(
                                Stream.of("serve"),
                                Stream.of(settings.stream(), scenarioSettings, Stream.of(extraSettings))
                                        .flatMap(part -> part)
                                        .map("--"::concat))
                        .toList(),
                Map.of("GITHUB_TOKEN", Sandbox.TOKEN, "REVIEWLOOP_API_TOKEN", TestRig.API_TOKEN),
                System.out::println);
        api = new ServiceRestClient(service.awaitReady(), TestRig.API_TOKEN);
    }

    private void theCodingAgentFixes() {
        FakePullRequest pr = open("Fixed by the coding agent");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        github.codingAgent(repository).will(FakeCodingAgent.edits(Map.of("a.txt", "fixed\n"), "COMPLETE"));
        register(pr, "AUTO").converges();
    }

    private void anExternalAgentClaimsATask() {
        FakePullRequest pr = open("Given to an outside agent");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A leak.")));
        LoopHandle loop = register(pr, "AUTO");
        LoopHandle.eventually(() -> post("/tasks/claim", Map.of("loopId", loop.id())));
        loop.act("stop");
    }

    private void aLoopFixesDeclinesAndEscalates() {
        FakePullRequest pr = open("Zoë's fares \\ and\ttabs");
        pr.copilot()
                .will(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."),
                        on("a.txt", 10, "Rename it:\r\n\\.\n`größe` is unclear."),
                        on("a.txt", 20, "Use a queue."),
                        on("a.txt", 30, "Split the module.")));
        pr.worker().judges("Rename it", "decline.style", "It is the repository's word.");
        pr.worker().judges("Use a queue", "escalate.design", "It is a new service to run.");
        pr.worker().judges("Split the module", "escalate.large", "It touches everything.");
        LoopHandle loop = register(pr, "AUTO");
        loop.converges();
        post(
                "/findings/%d/decision"
                        .formatted(loop.finding("Split the module").id()),
                Map.of("action", "DECLINE", "rationale", "Not now."));
        loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED && view.needsYou() == 1);
    }

    private void aLoopIsHandedOffAtTheRecap() {
        FakePullRequest pr = open("Never ends");
        pr.copilot()
                .willAlways(round ->
                        CopilotScript.findings(on("a.txt", 10 * round, "Label %d could be clearer.".formatted(round))));
        pr.worker().recaps("HAND_OFF", "These rounds only reword labels.");
        register(pr, "AUTO").handsOff();
    }

    private void aFindingWithoutAThreadIsAnswered() {
        FakePullRequest pr = open("Has a suppressed comment");
        pr.copilot().submit(CopilotScript.body(SampleData.reviewBody("03-a-one-low-confidence.md")));
        pr.worker().judges("age limit", "decline.style", "It is clearer here.");
        register(pr, "AUTO").converges();
    }

    private void aRoundAwaitsApproval() {
        FakePullRequest pr = open("Awaits approval");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A race.")));
        register(pr, "APPROVE").reaches(LoopState.AWAITING_APPROVAL);
    }

    private void aCommentPausesALoop() {
        FakePullRequest pr = openUnreviewed("Paused by a comment");
        LoopHandle loop = register(pr, "AUTO");
        loop.awaitsReview(0);
        pr.comment(FakeAccount.writer("teammate"), "/reviewloop approve");
        LoopHandle.eventually(() ->
                assertThat(pr.comments()).anyMatch(comment -> comment.body().contains("reviewloop:refusal")));
        pr.comment(FakeAccount.writer("teammate"), "/reviewloop pause");
        loop.reaches(LoopState.PAUSED);
    }

    private void aLoopWaitsForAReview() {
        register(openUnreviewed(ReleaseFixture.WAITING_TITLE), "AUTO").awaitsReview(0);
    }

    private void theGuardHoldsACallAndQuarantines() {
        var merge = new ToolCall(
                "bash",
                "gh pr merge 1",
                "gh pr merge 1",
                List.of(List.of("gh", "pr", "merge", "1")),
                List.of(),
                List.of(),
                List.of());
        post("/guard/calls", Map.of("user", "teammate", "workspace", "/ferry", "call", merge));
        post("/guard/quarantine", Map.of("repository", "harbour/pier", "reason", "A trial."));
    }

    private void aJudgeGivesNoUsableAnswer() {
        FakePullRequest pr = open("Not triaged");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A race.")));
        pr.worker().prints("triage", "I am not sure.");
        register(pr, "AUTO").handsOff();
    }

    private void aPersonSignsInAndMakesAToken() throws IOException, InterruptedException {
        github.people().named("teammate").joins("crew").writes(repository);
        var browser = new DashboardClient(api.url());
        browser.signInWithGitHub("teammate");
        browser.open("/tokens");
        assertThat(browser.submit("/tokens", "name=laptop&scope=READ").body()).contains("laptop");
    }

    private void aLabelStartsALoop() {
        FakePullRequest pr = openUnreviewed("Started by a label");
        pr.setLabels("loop");
        LoopHandle.eventually(() -> assertThat(pr.copilot().requests()).isOne());
    }

    private void aWebhookTellsOfAPullRequestThatCannotBeRead() {
        github.faults().always("nodes", FaultInjector.Fault.BAD_GATEWAY);
        github.webhooks().sendTo(api.url());
        open("Still to be read");
        LoopHandle.eventually(() -> assertThat(github.webhooks().deliveries()).isNotEmpty());
    }

    private void aChannelIsRateLimited() {
        webhook.failOnce(429, Map.of("Retry-After", "3600"), "");
        assertThat(api.post("/api/v1/notifications/test", "").status()).isBetween(200, 202);
        LoopHandle.eventually(
                () -> assertThat(api.get("/api/v1/deliveries").text()).contains("HTTP 429"));
    }

    private void aLoopWaitsForItsTurnToWrite() {
        register(open("Waits for its turn"), "AUTO").until(loop -> loop.reason().contains("writes-per-hour"));
    }

    private FakePullRequest open(String title) {
        FakePullRequest pr = repository.openPullRequest(title, Map.of("a.txt", SampleData.numberedLines(40)));
        pullRequests.add(pr);
        return pr;
    }

    /** Returns the comments, replies and commit messages in which the service has left a marker or a trailer. */
    List<String> markedTexts() {
        return pullRequests.stream()
                .flatMap(pr -> Stream.of(
                                pr.comments().stream().map(FakeIssueComment::body),
                                pr.threads().stream().flatMap(thread -> thread.ourReplies().stream()),
                                pr.commits().stream().map(FakePullRequest.Commit::message))
                        .flatMap(texts -> texts))
                .filter(text -> text.contains("<!-- reviewloop:") || text.contains("ReviewLoop-Change: "))
                .toList();
    }

    private FakePullRequest openUnreviewed(String title) {
        FakePullRequest pr = open(title);
        pr.copilot().will(new CopilotScript.Silence(true));
        return pr;
    }

    private LoopHandle register(FakePullRequest pr, String mode) {
        return new LoopHandle(
                () -> api,
                post("/loops", Map.of("pullRequest", pr.url(), "mode", mode))
                        .path("id")
                        .asLong());
    }

    private JsonNode post(String path, Object body) {
        ServiceRestClient.Response response = api.post("/api/v1" + path, body);
        assertThat(response.status()).as("%s: %s", path, response.text()).isIn(200, 201);
        return response.json();
    }

    private void stop() {
        if (service != null) {
            service.close();
        }
    }

    @Override
    public void close() {
        stop();
        webhook.close();
    }
}

package io.reviewloop.compatibility;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.LoopState;
import io.reviewloop.model.ToolCall;
import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.FakeAgent;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.sandbox.ServiceProcess;
import io.reviewloop.sandbox.SignInEndpoint;
import io.reviewloop.sandbox.Webhooks;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Rig;
import io.reviewloop.testing.Samples;
import io.reviewloop.testing.Visitor;
import io.reviewloop.testing.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Uses a packaged service until every table has rows. For a new table, write a step and call it in {@link #tell}; {@link #serve} takes the settings that it needs.
 */
final class FixtureStory implements AutoCloseable {
    private final Path jar;
    private final Sandbox github;
    private final List<String> settings;
    private final WebhookReceiver webhook = new WebhookReceiver();
    private final FakeRepository repository;
    private ServiceProcess service;
    private ServiceClient api;

    FixtureStory(Path jar, Sandbox github, List<String> settings) throws IOException {
        this.jar = jar;
        this.github = github;
        this.settings = settings;
        this.repository =
                github.createRepository("harbour/ferry", Map.of(".github/reviewloop.yml", "verify: test -f a.txt\n"));
    }

    /** Leaves the service running, with nothing to do. */
    ServiceClient tell() throws IOException, InterruptedException {
        serve("coding-agent");
        theCodingAgentFixes();

        serve("external");
        anOutsideAgentClaimsATask();

        serve("command");
        aLoopFixesDeclinesAndEscalates();
        aLoopIsHandedOffAtTheGate();
        aRoundAwaitsApproval();
        aJudgeGivesNoUsableAnswer();
        aCommentPausesALoop();
        aLoopWaitsForAReview();
        theGuardHoldsACallAndQuarantines();
        aPersonSignsInAndMakesAToken();
        aLabelStartsALoop();
        aChannelAsksForPatience();
        serve("command", "reviewloop.github.writes-per-hour=1");
        aLoopWaitsForItsTurnToWrite();
        aWebhookTellsOfAPullRequestThatCannotBeRead();

        post("/record/closing", "");
        return api;
    }

    private void serve(String worker, String... more) throws IOException {
        stop();
        Stream<String> own = Stream.of(
                "server.port=0",
                "reviewloop.github.url=" + github.url(),
                "reviewloop.github.write-gap=0s",
                "reviewloop.github.writes-per-minute=10000",
                "reviewloop.poll.interval=200ms",
                "reviewloop.recap.interval=2",
                "reviewloop.github.webhook-secret=" + Webhooks.SECRET,
                "reviewloop.sign-in.client-id=" + SignInEndpoint.CLIENT_ID,
                "reviewloop.sign-in.client-secret=" + SignInEndpoint.CLIENT_SECRET,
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
                                Stream.of(settings.stream(), own, Stream.of(more))
                                        .flatMap(part -> part)
                                        .map("--"::concat))
                        .toList(),
                Map.of("GITHUB_TOKEN", Sandbox.TOKEN, "REVIEWLOOP_API_TOKEN", Rig.API_TOKEN),
                System.out::println);
        api = new ServiceClient(service.awaitReady(), Rig.API_TOKEN);
    }

    private void theCodingAgentFixes() {
        FakePullRequest pr = open("Fixed by the coding agent");
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        github.codingAgent(repository).will(FakeAgent.edits(Map.of("a.txt", "fixed\n"), "COMPLETE"));
        register(pr, "AUTO").converges();
    }

    private void anOutsideAgentClaimsATask() {
        FakePullRequest pr = open("Given to an outside agent");
        pr.copilot().submit(Script.findings(on("a.txt", 1, "A leak.")));
        LoopHandle loop = register(pr, "AUTO");
        LoopHandle.eventually(() -> post("/tasks/claim", Map.of("loopId", loop.id())));
        loop.act("stop");
    }

    private void aLoopFixesDeclinesAndEscalates() {
        FakePullRequest pr = open("Zoë's fares \\ and\ttabs");
        pr.copilot()
                .will(Script.findings(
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
        loop.later(view -> view.state() == LoopState.CONVERGED && view.needsYou() == 1);
    }

    private void aLoopIsHandedOffAtTheGate() {
        FakePullRequest pr = open("Never ends");
        pr.copilot()
                .willAlways(round ->
                        Script.findings(on("a.txt", 10 * round, "Label %d could be clearer.".formatted(round))));
        pr.worker().recaps("HAND_OFF", "These rounds only reword labels.");
        register(pr, "AUTO").handsOff();
    }

    private void aRoundAwaitsApproval() {
        FakePullRequest pr = open("Awaits approval");
        pr.copilot().submit(Script.findings(on("a.txt", 1, "A race.")));
        register(pr, "APPROVE").reaches(LoopState.AWAITING_APPROVAL);
    }

    private void aCommentPausesALoop() {
        FakePullRequest pr = openUnreviewed("Paused by a comment");
        LoopHandle loop = register(pr, "AUTO");
        loop.awaitsReview(0);
        pr.comment(Account.writer("teammate"), "/reviewloop pause");
        loop.reaches(LoopState.PAUSED);
    }

    private void aLoopWaitsForAReview() {
        register(openUnreviewed(Fixture.WAITING), "AUTO").awaitsReview(0);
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
        pr.copilot().submit(Script.findings(on("a.txt", 1, "A race.")));
        pr.worker().prints("triage", "I am not sure.");
        register(pr, "AUTO").handsOff();
    }

    private void aPersonSignsInAndMakesAToken() throws IOException, InterruptedException {
        github.people().named("teammate").joins("crew").writes(repository);
        var browser = new Visitor(api.url());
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
        github.faults().always("nodes", Faults.Fault.BAD_GATEWAY);
        github.webhooks().sendTo(api.url());
        open("Still to be read");
        LoopHandle.eventually(() -> assertThat(github.webhooks().deliveries()).isNotEmpty());
    }

    private void aChannelAsksForPatience() {
        webhook.refuseOnce(429, Map.of("Retry-After", "3600"), "");
        assertThat(api.post("/api/v1/notifications/test", "").status()).isBetween(200, 202);
        LoopHandle.eventually(
                () -> assertThat(api.get("/api/v1/deliveries").text()).contains("HTTP 429"));
    }

    private void aLoopWaitsForItsTurnToWrite() {
        register(open("Waits for its turn"), "AUTO").until(loop -> loop.reason().contains("writes-per-hour"));
    }

    private FakePullRequest open(String title) {
        return repository.openPullRequest(title, Map.of("a.txt", Samples.numberedLines(40)));
    }

    private FakePullRequest openUnreviewed(String title) {
        FakePullRequest pr = open(title);
        pr.copilot().will(new Script.Silence(true));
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
        ServiceClient.Answer answer = api.post("/api/v1" + path, body);
        assertThat(answer.status()).as("%s: %s", path, answer.text()).isIn(200, 201);
        return answer.json();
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

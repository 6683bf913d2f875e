package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.StatusTrailer;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.service.ForegroundRunStarter;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeIssueComment;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestMachine;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestRigPool;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.boot.convert.DurationStyle;

/** The base of tests that take a pull request through the real service and assert what a person would see. */
public abstract class ScenarioTestBase {
    static final Duration READ_LAG = Duration.ofMinutes(2);
    private static final Duration LATENCY = DurationStyle.detectAndParse(System.getProperty("sandbox.latency", "0ms"));
    private static final Duration LAG = DurationStyle.detectAndParse(System.getProperty("sandbox.lag", "0ms"));
    private static final AtomicInteger REPOSITORIES = new AtomicInteger();

    protected TestRig rig;
    protected Sandbox github;

    /** Returns the service settings for every test of the class. */
    protected List<String> settings() {
        return List.of();
    }

    @BeforeEach
    void startService() throws IOException {
        rig = TestRigPool.borrow();
        github = rig.github;
        rig.runWith(settings());
        slowGitHubDown(LATENCY, LAG);
    }

    void slowGitHubDown(Duration latency, Duration lag) {
        for (Sandbox host : List.of(rig.github, rig.olderGitHub)) {
            host.delayCalls(latency);
            host.lagReads(lag);
        }
    }

    /**
     * Removes all loops, tokens, tasks and notifications. The clock stays advanced, and the sandbox keeps its
     * repositories.
     */
    @AfterEach
    void resetSharedState() {
        Set<String> unused = github.faults().untriggered();
        github.faults().clear();
        slowGitHubDown(Duration.ZERO, Duration.ZERO);
        LoopHandle.eventually(() -> assertThat(github.webhooks().isIdle()).isTrue());
        github.webhooks().reset();
        rig.clearDatabase();
        rig.webhook.setAvailable(true);
        rig.webhook.reset();
        assertThat(unused).as("faults that never struck, and so proved nothing").isEmpty();
        assertThat(github.takeBotTriggers())
                .as("texts that would start a bot, and are not requests")
                .isEmpty();
    }

    /**
     * Skips the test if bubblewrap is missing, because a fork's code runs only confined. In CI the test runs anyway,
     * and fails.
     */
    protected void needsBubblewrap() {
        TestMachine.assumeBubblewrap();
    }

    protected FakeRepository repository(Map<String, String> files) {
        return github.createRepository("harbour/ferry-" + REPOSITORIES.incrementAndGet(), files);
    }

    /** Opens a pull request that adds a.txt, b.txt and c.txt, each with forty numbered lines. */
    protected FakePullRequest pullRequest() {
        return pullRequestOn(Map.of("README.md", "# Ferry\n"));
    }

    protected FakePullRequest pullRequestWithRules(String reviewloopYml) {
        return pullRequestOn(Map.of(".github/reviewloop.yml", reviewloopYml));
    }

    FakePullRequest pullRequestOn(Map<String, String> base) {
        String lines = SampleData.numberedLines(40);
        return repository(base)
                .openPullRequest("Add the timetable", Map.of("a.txt", lines, "b.txt", lines, "c.txt", lines));
    }

    /**
     * Opens a pull request on which Copilot accepts the first review request and leaves the test to submit the review.
     */
    FakePullRequest pullRequestWithSilentCopilot() {
        FakePullRequest pr = pullRequest();
        pr.copilot().will(new CopilotScript.Silence(true));
        return pr;
    }

    protected LoopHandle register(FakePullRequest pr) {
        return register(Map.of("pullRequest", pr.url()));
    }

    protected LoopHandle register(Map<String, Object> request) {
        // Advances the clock past the read lag, so that the test's set-up is visible on GitHub.
        rig.clock.advance(LAG);
        ServiceRestClient.Response response = rig.api().post("/api/v1/loops", request);
        assertThat(response.status()).as(response.text()).isIn(200, 201);
        return rig.loop(response.json().path("id").asLong());
    }

    protected LoopHandle register(FakePullRequest pr, Mode mode) {
        return register(Map.of("pullRequest", pr.url(), "mode", mode));
    }

    protected LoopHandle registerWithFollow(FakePullRequest pr) {
        return register(Map.of("pullRequest", pr.url(), "follow", true));
    }

    /**
     * Registers the pull request, and returns its loop once that has requested a review. The test submits the review.
     */
    protected LoopHandle registerAndAwaitReviewRequest(FakePullRequest pr) {
        pr.copilot().will(new CopilotScript.Silence(true));
        LoopHandle loop = register(pr);
        loop.awaitsReview(0);
        return loop;
    }

    /** Stops monitoring an inactive loop. Afterwards no pass is running, and no change on GitHub starts one. */
    protected void stopMonitoring(LoopHandle loop) {
        rig.sql("UPDATE loop SET watch = 'NONE', version = version + 1 WHERE id = " + loop.id());
        rig.awaitRunningJobs();
    }

    /**
     * Makes a full pass due. Use it after a change that polling cannot detect, such as resolving a thread or switching
     * auto-merge off.
     */
    protected void triggerFullPass() {
        rig.awaitRunningJobs();
        rig.clock.advance(Duration.ofMinutes(1));
    }

    /** Advances the clock past the read lag, so that the loop stops waiting for a write that GitHub will never show. */
    protected void waitOutReadLag(LoopHandle loop) {
        loop.until(ScenarioTestBase::isCheckingUnconfirmedWrite);
        rig.clock.advance(READ_LAG);
    }

    protected void waitOutReadLagUntil(LoopHandle loop, BooleanSupplier done) {
        LoopHandle.awaitWithTimeout().until(() -> {
            if (isCheckingUnconfirmedWrite(loop.current())) {
                rig.clock.advance(READ_LAG);
            }
            return done.getAsBoolean();
        });
    }

    private static boolean isCheckingUnconfirmedWrite(LoopView loop) {
        return loop.reason().contains("Checking whether");
    }

    /** Adds a loop that a filter by repository must exclude. */
    protected void addLoopInAnotherRepository(LoopState state) {
        rig.addLoops("elsewhere/decoy", 1);
        rig.sql("UPDATE loop SET state = '%s' WHERE name = 'decoy'".formatted(state));
    }

    protected DashboardClient dashboardClient() {
        return new DashboardClient(rig.api().url());
    }

    static String textAt(HttpResponse<String> page, String selector) {
        return Jsoup.parse(page.body()).select(selector).text();
    }

    /** Returns the operator's terminal on the service's machine. */
    protected TestTerminal terminalIn(Path folder) {
        var terminal = new TestTerminal(folder, rig.dataFolder());
        terminal.environment.put("REVIEWLOOP_API_TOKEN", TestRig.API_TOKEN);
        terminal.runs = rig.bean(ForegroundRunStarter.class);
        return terminal;
    }

    /** Returns a user with write access. */
    protected static FakeAccount teammate() {
        return FakeAccount.writer("teammate");
    }

    static List<String> commitSubjects(FakePullRequest pr) {
        return pr.commits().stream()
                .map(commit -> commit.message().lines().findFirst().orElseThrow())
                .toList();
    }

    protected static CopilotScript.Review sampleReview(String name, InlineComment... inline) {
        return CopilotScript.body(SampleData.reviewBody(name), inline);
    }

    protected static String onlyReplyTo(FakePullRequest pr, String words) {
        assertThat(pr.thread(words).ourReplies()).hasSize(1);
        return pr.thread(words).ourReplies().get(0);
    }

    /** Leaves out the carried state, whose Base64 could contain any short word. */
    protected static String statusComment(FakePullRequest pr) {
        return StatusTrailer.NONE.applyTo(wholeStatusComment(pr));
    }

    static String wholeStatusComment(FakePullRequest pr) {
        List<String> statusBodies = pr.comments().stream()
                .map(FakeIssueComment::body)
                .filter(body -> body.startsWith("### ReviewLoop"))
                .toList();
        assertThat(statusBodies).hasSize(1);
        return statusBodies.get(0);
    }

    /**
     * Waits for a notification of the given type, and returns the types received. The outbox delivers in order, so all
     * earlier ones have arrived by then.
     */
    protected List<String> notificationsUpTo(LoopHandle loop, String lastType) {
        Supplier<List<String>> types = () -> rig.webhook.receivedFor(loop.id()).stream()
                .map(each -> each.json().path("type").asString())
                .toList();
        LoopHandle.eventually(() -> assertThat(types.get()).contains(lastType));
        return types.get();
    }

    /** Pauses a scripted worker in the middle of its task until the test releases it. */
    public static final class PausePoint {
        private final CompletableFuture<Void> reached = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();

        public void pauseHere() {
            reached.complete(null);
            released.orTimeout(LoopHandle.TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
        }

        public void awaitReached() {
            reached.orTimeout(LoopHandle.TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
        }

        public void release() {
            released.complete(null);
        }
    }
}

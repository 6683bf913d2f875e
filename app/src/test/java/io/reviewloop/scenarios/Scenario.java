package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.FakeIssueComment;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Machines;
import io.reviewloop.testing.Rig;
import io.reviewloop.testing.Samples;
import io.reviewloop.testing.Terminal;
import io.reviewloop.testing.Visitor;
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

/** A story about one pull request, told through the real service. Tests assert what a person would see. */
abstract class Scenario {
    static final Duration READ_LAG = Duration.ofMinutes(2);
    private static final Duration LATENCY = DurationStyle.detectAndParse(System.getProperty("sandbox.latency", "0ms"));
    private static final Duration LAG = DurationStyle.detectAndParse(System.getProperty("sandbox.lag", "0ms"));
    private static final AtomicInteger REPOSITORIES = new AtomicInteger();

    Rig rig;
    Sandbox github;

    /** Settings for every test of the class. */
    List<String> settings() {
        return List.of();
    }

    @BeforeEach
    void startService() throws IOException {
        rig = Rig.shared();
        github = rig.github;
        rig.use(settings());
        slowGitHubDown(LATENCY, LAG);
    }

    void slowGitHubDown(Duration latency, Duration lag) {
        for (Sandbox host : List.of(rig.github, rig.olderGitHub)) {
            host.delayCalls(latency);
            host.lagReads(lag);
        }
    }

    /** The next test finds no loop, token, task or notification. The clock stays ahead, and the sandbox keeps its repositories. */
    @AfterEach
    void leaveNothingBehind() {
        Set<String> unused = github.faults().unused();
        github.faults().clear();
        slowGitHubDown(Duration.ZERO, Duration.ZERO);
        LoopHandle.eventually(() -> assertThat(github.webhooks().isIdle()).isTrue());
        github.webhooks().reset();
        rig.forgetEverything();
        rig.webhook.setUp(true);
        rig.webhook.forget();
        assertThat(unused).as("faults that never struck, and so proved nothing").isEmpty();
        assertThat(github.takeSummons())
                .as("comments that would start the coding agent")
                .isEmpty();
    }

    /** A fork's code runs only confined. In CI a test goes on, and fails. */
    void needsBubblewrap() {
        Machines.needsBubblewrap();
    }

    FakeRepository repository(Map<String, String> files) {
        return github.createRepository("harbour/ferry-" + REPOSITORIES.incrementAndGet(), files);
    }

    /** It adds a.txt, b.txt and c.txt, each with forty numbered lines. */
    FakePullRequest pullRequest() {
        return pullRequestOn(Map.of("README.md", "# Ferry\n"));
    }

    FakePullRequest pullRequestWithRules(String reviewloopYml) {
        return pullRequestOn(Map.of(".github/reviewloop.yml", reviewloopYml));
    }

    FakePullRequest pullRequestOn(Map<String, String> base) {
        String lines = Samples.numberedLines(40);
        return repository(base)
                .openPullRequest("Add the timetable", Map.of("a.txt", lines, "b.txt", lines, "c.txt", lines));
    }

    /** Copilot takes the first request, and leaves its answer to the test. */
    FakePullRequest unanswered() {
        FakePullRequest pr = pullRequest();
        pr.copilot().will(new Script.Silence(true));
        return pr;
    }

    LoopHandle register(FakePullRequest pr) {
        return register(Map.of("pullRequest", pr.url()));
    }

    LoopHandle register(Map<String, Object> request) {
        // What the test has set up so far is old enough to show.
        rig.clock.advance(LAG);
        ServiceClient.Answer answer = rig.api().post("/api/v1/loops", request);
        assertThat(answer.status()).as(answer.text()).isIn(200, 201);
        return rig.loop(answer.json().path("id").asLong());
    }

    LoopHandle follow(FakePullRequest pr) {
        return register(Map.of("pullRequest", pr.url(), "follow", true));
    }

    /** Gives its loop, which has asked for a review that Copilot leaves to the test. */
    LoopHandle waitingOn(FakePullRequest pr) {
        pr.copilot().will(new Script.Silence(true));
        LoopHandle loop = register(pr);
        loop.awaitsReview(0);
        return loop;
    }

    /** For a loop that is not running. No pass is under way afterwards, and nothing on GitHub brings one. */
    void unwatch(LoopHandle loop) {
        rig.sql("UPDATE loop SET watch = 'NONE', version = version + 1 WHERE id = " + loop.id());
        rig.awaitRunningJobs();
    }

    /** For a change that the probe cannot see, such as a thread being resolved or auto-merge being switched off. */
    void bringOnAFullLook() {
        rig.awaitRunningJobs();
        rig.clock.advance(Duration.ofMinutes(1));
    }

    /** For a write that GitHub will never show. */
    void waitOutReadLag(LoopHandle loop) {
        loop.until(Scenario::isReadingBack);
        rig.clock.advance(READ_LAG);
    }

    void waitOutReadLagUntil(LoopHandle loop, BooleanSupplier done) {
        LoopHandle.patiently().until(() -> {
            if (isReadingBack(loop.now())) {
                rig.clock.advance(READ_LAG);
            }
            return done.getAsBoolean();
        });
    }

    private static boolean isReadingBack(LoopView loop) {
        return loop.reason().contains("Checking whether");
    }

    /** What a filter by repository has to leave out. */
    void anotherRepositoryHasALoopThatIs(LoopState state) {
        rig.addLoops("elsewhere/decoy", 1);
        rig.sql("UPDATE loop SET state = '%s' WHERE name = 'decoy'".formatted(state));
    }

    Visitor visitor() {
        return new Visitor(rig.api().url());
    }

    static String shown(HttpResponse<String> page, String selector) {
        return Jsoup.parse(page.body()).select(selector).text();
    }

    /** The operator's, on the service's machine. */
    Terminal terminalIn(Path folder) {
        var terminal = new Terminal(folder, rig.dataFolder());
        terminal.environment.put("REVIEWLOOP_API_TOKEN", Rig.API_TOKEN);
        return terminal;
    }

    /** One of the people with write access. */
    static Account teammate() {
        return Account.writer("teammate");
    }

    static List<String> subjects(FakePullRequest pr) {
        return pr.commits().stream()
                .map(commit -> commit.message().lines().findFirst().orElseThrow())
                .toList();
    }

    static Script.Review sample(String name, InlineComment... inline) {
        return Script.body(Samples.reviewBody(name), inline);
    }

    static String theReply(FakePullRequest pr, String words) {
        assertThat(pr.thread(words).ourReplies()).hasSize(1);
        return pr.thread(words).ourReplies().get(0);
    }

    static String statusComment(FakePullRequest pr) {
        List<String> ours = pr.comments().stream()
                .map(FakeIssueComment::body)
                .filter(body -> body.startsWith("### ReviewLoop"))
                .toList();
        assertThat(ours).hasSize(1);
        return ours.get(0);
    }

    /** The outbox is delivered in order, so all of a loop's notifications are in once the last one is. */
    List<String> notificationsUpTo(LoopHandle loop, String lastType) {
        Supplier<List<String>> types = () -> rig.webhook.about(loop.id()).stream()
                .map(each -> each.json().path("type").asString())
                .toList();
        LoopHandle.eventually(() -> assertThat(types.get()).contains(lastType));
        return types.get();
    }

    /** Holds a scripted worker in the middle of its task until the test lets it go. */
    static final class Hold {
        private final CompletableFuture<Void> reached = new CompletableFuture<>();
        private final CompletableFuture<Void> released = new CompletableFuture<>();

        void here() {
            reached.complete(null);
            released.orTimeout(LoopHandle.PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        }

        void awaitReached() {
            reached.orTimeout(LoopHandle.PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        }

        void release() {
            released.complete(null);
        }
    }
}

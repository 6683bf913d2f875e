package io.reviewloop.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** GitHub's limits and permissions, which a service that behaves never meets. */
class SandboxLimitsTest {
    private static final String QUERY = "{ rateLimit { remaining } }";
    private static final String TASKS = "/api/v3/agents/repos/harbour/ferry/tasks";

    private final AtomicReference<Instant> now = new AtomicReference<>(Instant.parse("2026-12-01T12:00:00Z"));

    @TempDir
    Path folder;

    private Sandbox sandbox;
    private ServiceRestClient user;
    private FakePullRequest pr;

    @BeforeEach
    void start() throws IOException {
        InstantSource time = now::get;
        sandbox = Sandbox.start(folder, time.withZone(ZoneOffset.UTC), Sandbox.Schema.OLDER);
        user = new ServiceRestClient(sandbox.url(), Sandbox.TOKEN);
        pr = sandbox.createRepository("harbour/ferry", Map.of("README.md", "# Ferry\n"))
                .openPullRequest("Edit", Map.of(".github/workflows/ci.yml", "on: push\n"));
    }

    @AfterEach
    void stop() {
        sandbox.close();
    }

    private ServiceRestClient.Response call(ServiceRestClient client, String document) {
        return client.post("/api/graphql", Map.of("query", document.replace("ID", '"' + pr.id() + '"')));
    }

    private void advance(Duration time) {
        now.updateAndGet(then -> then.plus(time));
    }

    @Test
    void aMinuteHasTwoThousandPointsOfWhichAMutationTakesFive() {
        String mutation = "mutation { addComment(input: {subjectId: ID, body: \"Hello\"}) { __typename } }";
        assertThat(Stream.generate(() -> call(user, mutation).status()).limit(399))
                .containsOnly(200);
        assertThat(pr.comments()).as("the content of one minute").hasSize(80);
        assertThat(Stream.generate(() -> call(user, QUERY).status()).limit(6))
                .containsExactly(200, 200, 200, 200, 200, 403);

        assertThat(call(user, QUERY).text()).contains("secondary rate limit");
        advance(Duration.ofMinutes(1));
        assertThat(call(user, QUERY).status()).isEqualTo(200);
    }

    @Test
    void aCommitStatusMustFitGitHubsLimits() {
        String path = "/api/v3/repos/harbour/ferry/statuses/";
        Map<String, String> valid = Map.of("state", "pending", "context", "Gate", "description", "x".repeat(140));

        assertThat(Stream.of(
                        Map.of("state", "green"),
                        Map.of("state", "pending", "description", "x".repeat(141)),
                        Map.of("state", "pending", "description", Character.toString(0x1F41B)),
                        Map.of("state", "pending", "target_url", "/loops/1")))
                .map(body -> user.post(path + pr.head(), body).status())
                .containsOnly(422);
        assertThat(user.post(path + "0".repeat(40), valid).text()).contains("No commit found");
        for (int count = 0; count < 999; count++) {
            pr.repository().post(new FakeRepository.PostedStatus(pr.head(), "gate", "pending", "", ""));
        }
        assertThat(user.post(path + pr.head(), valid).status()).isEqualTo(201);
        assertThat(user.post(path + pr.head(), valid).text()).contains("maximum number of statuses");
    }

    @Test
    void theCallAfterAHundredAtOnceIsRefused() {
        ExecutorService threads = Executors.newCachedThreadPool();
        List<CompletableFuture<Integer>> calls = sandbox.atomically(() -> {
            List<CompletableFuture<Integer>> sent = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> call(user, QUERY).status(), threads))
                    .limit(101)
                    .toList();
            CompletableFuture.anyOf(sent.toArray(CompletableFuture[]::new)).join();
            return sent;
        });

        assertThat(calls).map(CompletableFuture::join).containsOnlyOnce(403).containsOnly(200, 403);
        assertThat(sandbox.rateLimit().throttledCalls()).isOne();
        threads.shutdown();
    }

    @Test
    void aTimeOutCostsPointsAndServerTime() {
        sandbox.faults().always("viewer", FaultInjector.Fault.TIME_OUT);

        assertThat(Stream.generate(() -> call(user, "{ viewer { login } }").status())
                        .limit(7))
                .containsExactly(504, 504, 504, 504, 504, 504, 403);

        advance(Duration.ofMinutes(1));
        assertThat(call(user, QUERY).json().at("/data/rateLimit/remaining").asInt())
                .isEqualTo(5000 - 6 * 101 - 1);
    }

    @Test
    void restHasAnHourlyBudgetOfItsOwn() {
        sandbox.rateLimit().startHour(2);
        assertThat(Stream.generate(() -> user.get(TASKS).status()).limit(2)).containsOnly(200);

        ServiceRestClient.Response refusal = user.get(TASKS);

        assertThat(refusal.status()).isEqualTo(403);
        assertThat(refusal.headers().firstValue("x-ratelimit-remaining")).contains("0");
        assertThat(refusal.headers().firstValue("x-ratelimit-resource")).contains("core");
        assertThat(call(user, QUERY).json().at("/data/rateLimit/remaining").asInt())
                .isOne();
        advance(Duration.ofHours(1));
        assertThat(user.get(TASKS).status()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({"User-Agent, '', 403", "X-GitHub-Api-Version, 2021-01-01, 400", "X-GitHub-Api-Version, 2022-11-28, 200"
    })
    void restMindsItsHeaders(String name, String value, int status) {
        assertThat(user.send(user.request(TASKS).header(name, value)).status()).isEqualTo(status);
    }

    @ParameterizedTest
    @CsvSource({"pull_requests", "contents", "checks", "statuses"})
    void anAppReadsAPullRequestOnlyWithEachPermission(String permission) {
        FakeApp.FakeInstallation fakeInstallation = sandbox.app().install("harbour");
        var app = new ServiceRestClient(sandbox.url(), tokenOf(fakeInstallation));
        String query = "{ node(id: ID) { ... on PullRequest { title statusCheckRollup { id } } } }";
        assertThat(call(app, query).json().has("errors")).isFalse();

        fakeInstallation.permit(permission, "none");

        assertThat(call(app, query).json().at("/errors/0/type").asString()).isEqualTo("FORBIDDEN");
    }

    @Test
    void aPushThatChangesAWorkflowTakesThatPermission() {
        FakeApp.FakeInstallation fakeInstallation = sandbox.app().install("harbour");
        String token = tokenOf(fakeInstallation);
        BareGitRepository clone = BareGitRepository.create(folder.resolve("clone"));
        clone.text("fetch", "--quiet", pr.git().path().toString(), "feature/1:work");

        clone.commit("work", clone.tip("work"), "Edit", Map.of("a.txt", "a\n"));
        push(clone, token, "work:refs/heads/beside-the-authors-workflow");
        clone.commit("work", clone.tip("work"), "Edit", Map.of(".github/workflows/ci.yml", "on: fork\n"));
        assertThatThrownBy(() -> push(clone, token, "work:feature/1"))
                .hasMessageContaining("without the workflows permission");
        assertThatThrownBy(() -> push(clone, Sandbox.TOKEN, "work:feature/1"))
                .hasMessageContaining("without the workflows permission");

        fakeInstallation.permit("workflows", "write");
        push(clone, token, "work:feature/1");
        assertThat(pr.file(".github/workflows/ci.yml")).isEqualTo("on: fork\n");
    }

    private static String tokenOf(FakeApp.FakeInstallation fakeInstallation) {
        return String.valueOf(fakeInstallation.issueToken().get("token"));
    }

    private void push(BareGitRepository clone, String token, String refspec) {
        clone.text(
                "push",
                "--quiet",
                sandbox.url().replace("//", "//x-access-token:" + token + "@") + "/harbour/ferry.git",
                refspec);
    }
}

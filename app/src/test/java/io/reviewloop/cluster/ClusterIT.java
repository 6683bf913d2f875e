package io.reviewloop.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.database.DatabaseOutage;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ScriptedWorker;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.HoldingProxy;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.ServiceNode;
import io.reviewloop.testing.TestDatabase;
import io.reviewloop.testing.WebhookReceiver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests real service processes on one PostgreSQL. Starting a node takes seconds, so each test continues with the nodes
 * that the previous one left.
 */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It sends signals.")
@Tag("cluster")
class ClusterIT {
    private record RunningLoop(OneFindingScenario oneFindingScenario, long id) {}

    private final WebhookReceiver receiver = new WebhookReceiver();
    private final List<ServiceNode> nodes = new ArrayList<>();
    private Path folder;
    private Sandbox github;
    private HoldingProxy proxy;
    private TestDatabase database;
    private ServiceNode second;
    private ServiceNode third;

    ClusterIT() throws IOException {}

    @BeforeAll
    void startFakes(@TempDir Path temporary) throws IOException {
        folder = temporary.toRealPath();
        github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        github.rateLimit().lift();
        proxy = new HoldingProxy(github, receiver);
        database = TestDatabase.start();
    }

    @AfterAll
    void stopEverything() throws Exception {
        nodes.forEach(ServiceNode::close);
        proxy.close();
        github.close();
        receiver.close();
        database.server().close();
    }

    private ServiceNode start(String name, List<String> wrapper, String timeout) throws IOException {
        List<String> settings = new ArrayList<>(database.settings());
        settings.addAll(List.of(
                "spring.datasource.hikari.connection-init-sql=SET idle_in_transaction_session_timeout = '5s'",
                "spring.quartz.properties.org.quartz.jobStore.clusterCheckinInterval=500",
                "spring.lifecycle.timeout-per-shutdown-phase=" + timeout,
                "reviewloop.github.url=" + proxy.url(),
                "reviewloop.github.timeout=" + timeout,
                "reviewloop.github.write-gap=0s",
                "reviewloop.github.writes-per-minute=1000",
                "reviewloop.poll.interval=500ms",
                "reviewloop.retry.initial=200ms",
                "reviewloop.worker.command=" + String.join(",", github.workerCommand())));
        // A channel sends one message at a time, so each message that is held needs a channel of its own.
        for (String owner : List.of("before", "after", "harbour")) {
            String route = "reviewloop.notify.routes." + owner;
            settings.add("%s.repositories=%s/*".formatted(route, owner));
            settings.add("%s.webhook.url=%s/hook/%s".formatted(route, proxy.url(), owner));
            settings.add("%s.webhook.secret=%s".formatted(route, WebhookReceiver.SECRET));
        }
        ServiceNode node = ServiceNode.start(folder.resolve(name), wrapper, settings);
        nodes.add(node);
        return node;
    }

    private RunningLoop run(OneFindingScenario oneFindingScenario, ServiceNode node) {
        return new RunningLoop(oneFindingScenario, oneFindingScenario.registerAt(node, Mode.AUTO));
    }

    private void assertEveryEffectOnce(RunningLoop loop, ServiceNode seenFrom) {
        loop.oneFindingScenario().assertEveryEffectOnce(seenFrom.loop(loop.id()), receiver);
    }

    /** Creates a scenario in which the fixer's first attempt runs {@code duringFix}, on the node that has the loop. */
    private OneFindingScenario scenarioWithFixHook(String name, ScriptedWorker.Edit duringFix) {
        OneFindingScenario oneFindingScenario = OneFindingScenario.create(github, "harbour/" + name, true);
        oneFindingScenario.pr().worker().fixes("Off by one", "Counted from zero.", task -> {
            task.write("a.txt", "fixed\n");
            if (oneFindingScenario.pr().worker().tasks("fix").size() == 1) {
                duringFix.make(task);
            }
        });
        return oneFindingScenario;
    }

    @Test
    @Order(1)
    void aNodeIsKilledJustBeforeAndJustAfterEveryKindOfWriteAndAnotherFinishesItsWork() throws Exception {
        ServiceNode first = start("first", List.of(), "120s");
        List<HoldingProxy.Hold> holds = new ArrayList<>();
        List<RunningLoop> loops = new ArrayList<>();
        for (HoldingProxy.Moment moment : HoldingProxy.Moment.values()) {
            for (WriteKind write : WriteKind.values()) {
                OneFindingScenario oneFindingScenario = OneFindingScenario.create(
                        github, (moment + "/" + write).toLowerCase(Locale.ROOT), write == WriteKind.PUSH);
                holds.add(proxy.hold(moment, write.requestMatcher(oneFindingScenario.pr())));
                loops.add(run(oneFindingScenario, first));
            }
        }
        var fixing = new CompletableFuture<Void>();
        loops.add(run(
                scenarioWithFixHook("mid-round", task -> {
                    fixing.complete(null);
                    LoopHandle.eventually(
                            () -> assertThat(first.process().isAlive()).isFalse());
                }),
                first));
        OneFindingScenario proposed = OneFindingScenario.create(github, "harbour/proposed", true);
        var awaiting = new RunningLoop(proposed, proposed.registerAt(first, Mode.APPROVE));
        first.loop(awaiting.id()).reaches(LoopState.AWAITING_APPROVAL);
        LoopHandle.eventually(() -> assertThat(holds).allMatch(HoldingProxy.Hold::wasTriggered));
        LoopHandle.eventually(() -> assertThat(fixing).isDone());

        first.process().kill();
        // Skip the two minutes that the other nodes would wait for the dead node's writes to arrive.
        database.client()
                .sql("UPDATE intent SET in_flight_until = now() WHERE NOT settled")
                .update();
        second = start("second", List.of(), "5s");
        third = start("third", smallDiskAt(folder.resolve("third/mirrors")), "5s");
        // Skip the minute for which the dead node would still have a claim on its notifications.
        database.client()
                .sql("UPDATE delivery SET due_at = now() WHERE due_at IS NOT NULL")
                .update();

        second.loop(awaiting.id()).approve();
        loops.add(awaiting);
        loops.forEach(loop -> assertEveryEffectOnce(loop, third));
        assertThat(proposed.pr().worker().tasks("fix"))
                .as("the fix outlived its node")
                .hasSize(1);
    }

    @Test
    @Order(2)
    void aNodeFreezesUntilItsWorkHasMovedAndDoesNothingTwiceWhenItWakes() throws Exception {
        var frozen = new CompletableFuture<ServiceNode>();
        var shownMeanwhile = new CompletableFuture<String>();
        var loop = run(
                scenarioWithFixHook("frozen", task -> {
                    ServiceNode node = task.worktree().startsWith(second.data()) ? second : third;
                    ServiceNode other = node.equals(second) ? third : second;
                    shownMeanwhile.complete(homePageOf(other));
                    node.signal("STOP");
                    frozen.complete(node);
                }),
                second);
        LoopHandle.eventually(() -> assertThat(frozen).isDone());
        assertThat(shownMeanwhile.get()).as("the other node's dashboard").contains("Fixing 1 finding");
        ServiceNode other = frozen.get().equals(second) ? third : second;

        try {
            assertEveryEffectOnce(loop, other);
        } finally {
            frozen.get().signal("CONT");
        }
        List<String> written = loop.oneFindingScenario().pr().mutations();

        LoopHandle.eventually(() -> assertThat(frozen.get().data().resolve("worktrees"))
                .as("its pass has ended")
                .isEmptyDirectory());
        for (ServiceNode node : List.of(second, third)) {
            assertEveryEffectOnce(loop, node);
            assertThat(new DashboardClient(node.api().url())
                            .signedIn()
                            .open("/loops/" + loop.id())
                            .body())
                    .contains(new CommitId(loop.oneFindingScenario().pr().head()).abbreviated(), "Converged");
        }
        assertThat(loop.oneFindingScenario().pr().mutations()).isEqualTo(written);
    }

    @Test
    @Order(3)
    void theAnswerToEveryKindOfWriteTimesOut() {
        List<HoldingProxy.Hold> holds = new ArrayList<>();
        List<RunningLoop> loops = new ArrayList<>();
        for (WriteKind write : WriteKind.values()) {
            OneFindingScenario oneFindingScenario = OneFindingScenario.create(
                    github, ("harbour/late-" + write).toLowerCase(Locale.ROOT), write == WriteKind.PUSH);
            holds.add(proxy.hold(HoldingProxy.Moment.AFTER, write.requestMatcher(oneFindingScenario.pr())));
            loops.add(run(oneFindingScenario, second));
        }

        loops.forEach(loop -> assertEveryEffectOnce(loop, second));
        assertThat(holds).allMatch(HoldingProxy.Hold::wasTriggered);
        holds.forEach(HoldingProxy.Hold::release);
    }

    @Test
    @Order(4)
    void theDatabaseCrashesBetweenAWriteAndItsRecord() {
        OneFindingScenario oneFindingScenario = OneFindingScenario.create(github, "harbour/database", false);
        HoldingProxy.Hold hold =
                proxy.hold(HoldingProxy.Moment.AFTER, WriteKind.REPLY.requestMatcher(oneFindingScenario.pr()));
        RunningLoop loop = run(oneFindingScenario, second);
        LoopHandle.eventually(() -> assertThat(hold.wasTriggered()).isTrue());

        // When one of its processes is killed, PostgreSQL ends all sessions and recovers from its log. It then stays
        // read-only, like a standby, until both nodes have noticed.
        setReadOnly("on");
        assertThatThrownBy(() -> database.client()
                        .sql("COPY (SELECT 1) TO PROGRAM 'kill -KILL $PPID'")
                        .update())
                .matches(DatabaseOutage::isCauseOf);
        hold.release();

        for (ServiceNode node : List.of(second, third)) {
            LoopHandle.eventually(() -> assertThat(node.process().output()).contains("The database does not answer"));
        }
        ServiceRestClient.Response rejection = third.api().post("/api/v1/loops/%d/stop".formatted(loop.id()), "");
        assertThat(rejection.status()).isEqualTo(503);
        assertThat(rejection.detail()).contains("Check PostgreSQL");
        await().atMost(LoopHandle.TIMEOUT).ignoreExceptions().untilAsserted(() -> setReadOnly("off"));
        LoopHandle.eventually(
                () -> assertThat(oneFindingScenario.pr().copilot().requests()).isPositive());
        LoopHandle.eventually(
                () -> assertThat(third.api().get("/actuator/health").status()).isEqualTo(200));
        assertEveryEffectOnce(loop, third);
    }

    @Test
    @Order(5)
    void aNodeThatIsToldToStopRecordsTheWriteThatIsOnItsWayAndLeavesTheRestToTheOther() throws Exception {
        OneFindingScenario oneFindingScenario = OneFindingScenario.create(github, "harbour/drained", false);
        HoldingProxy.Hold hold =
                proxy.hold(HoldingProxy.Moment.AFTER, WriteKind.REPLY.requestMatcher(oneFindingScenario.pr()));
        // Freeze the third node, so that the second node takes the loop.
        third.signal("STOP");
        RunningLoop loop = run(oneFindingScenario, second);
        LoopHandle.eventually(() -> assertThat(hold.wasTriggered()).isTrue());

        second.signal("TERM");
        LoopHandle.eventually(() -> assertThat(second.process().output()).contains("Stopping."));
        hold.release();

        assertThat(second.process().awaitExit()).isEqualTo(128 + 15);
        assertThat(second.process().output().split("Stopping.", 2)[1]).doesNotContain("ERROR", "\tat ");
        assertThat(oneFindingScenario.pr().mutations()).containsExactly("addPullRequestReviewThreadReply");
        assertThat(database.client()
                        .sql("SELECT settled FROM intent WHERE loop_id = ?")
                        .param(loop.id())
                        .query(Boolean.class)
                        .list())
                .containsExactly(true);
        third.signal("CONT");
        assertEveryEffectOnce(loop, third);
    }

    @Test
    @Order(6)
    void aDiskThatFillsUpInTheMiddleOfAFixBlocksTheLoopUntilThereIsRoom() throws Exception {
        assumeTrue(
                canMountADisk() || System.getenv("CI") != null,
                "A small disk needs Linux, unshare and user namespaces.");
        Path filler = Path.of(
                "/proc/%d/root%s/mirrors/filler".formatted(third.process().pid(), third.data()));
        RunningLoop loop = run(
                scenarioWithFixHook(
                        "full",
                        task -> assertThatThrownBy(() -> Files.write(filler, new byte[141 << 20]))
                                .hasMessageContaining("No space")),
                third);

        assertThat(third.loop(loop.id()).reaches(LoopState.BLOCKED).reason())
                .contains("is full", "Free some space", "goes on by itself");
        Files.delete(filler);

        assertEveryEffectOnce(loop, third);
    }

    @Test
    @Order(7)
    void withItsDatabaseGoneANodeIsAliveButNotReadyAndStillStopsWhenToldTo() throws Exception {
        OneFindingScenario oneFindingScenario = OneFindingScenario.create(github, "harbour/orphaned", false);
        HoldingProxy.Hold hold =
                proxy.hold(HoldingProxy.Moment.AFTER, WriteKind.REPLY.requestMatcher(oneFindingScenario.pr()));
        run(oneFindingScenario, third);
        LoopHandle.eventually(() -> assertThat(hold.wasTriggered()).isTrue());

        database.server().close();
        hold.release();

        assertThat(third.api().get("/actuator/health/readiness").status()).isEqualTo(503);
        assertThat(third.api().get("/actuator/health/liveness").status()).isEqualTo(200);
        third.signal("TERM");
        LoopHandle.eventually(() -> assertThat(third.process().isAlive()).isFalse());
    }

    private static String homePageOf(ServiceNode node) throws IOException {
        try {
            return new DashboardClient(node.api().url()).signedIn().open("/").body();
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private void setReadOnly(String value) {
        database.client()
                .sql("ALTER SYSTEM SET default_transaction_read_only = " + value)
                .update();
        database.client().sql("SELECT pg_reload_conf()").query().singleValue();
    }

    /** Returns a wrapper command that mounts a real 140 MiB file system, which only the node sees. */
    private static List<String> smallDiskAt(Path mountPoint) throws IOException, InterruptedException {
        return canMountADisk()
                ? List.of(
                        "unshare",
                        "-rm",
                        "sh",
                        "-c",
                        "mount -t tmpfs -o size=140m disk \"$0\" && exec \"$@\"",
                        Files.createDirectories(mountPoint).toString())
                : List.of();
    }

    private static boolean canMountADisk() throws IOException, InterruptedException {
        return new ProcessBuilder("sh", "-c", "unshare -rm mount -t tmpfs disk /tmp")
                        .start()
                        .waitFor()
                == 0;
    }
}

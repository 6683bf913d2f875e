package io.reviewloop.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.ledger.DatabaseOutage;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ScriptedWorker;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Node;
import io.reviewloop.testing.TestDatabase;
import io.reviewloop.testing.Visitor;
import io.reviewloop.testing.WebhookReceiver;
import io.reviewloop.testing.Wiretap;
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

/** Real processes on one PostgreSQL. Starting one takes seconds, so each test goes on with the nodes that the last one left. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It sends signals.")
@Tag("cluster")
class ClusterIT {
    private record Running(Story story, long id) {}

    private final WebhookReceiver receiver = new WebhookReceiver();
    private final List<Node> nodes = new ArrayList<>();
    private Path folder;
    private Sandbox github;
    private Wiretap wire;
    private TestDatabase database;
    private Node second;
    private Node third;

    ClusterIT() throws IOException {}

    @BeforeAll
    void startStandIns(@TempDir Path temporary) throws IOException {
        folder = temporary.toRealPath();
        github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        github.rateLimit().lift();
        wire = new Wiretap(github, receiver);
        database = TestDatabase.start(folder.resolve("database"));
    }

    @AfterAll
    void stopEverything() throws Exception {
        nodes.forEach(Node::close);
        wire.close();
        github.close();
        receiver.close();
        database.server().close();
    }

    private Node start(String name, List<String> wrapper, String timeout) throws IOException {
        List<String> settings = new ArrayList<>(database.settings());
        settings.addAll(List.of(
                "spring.datasource.hikari.connection-init-sql=SET idle_in_transaction_session_timeout = '5s'",
                "spring.quartz.properties.org.quartz.jobStore.clusterCheckinInterval=500",
                "spring.lifecycle.timeout-per-shutdown-phase=" + timeout,
                "reviewloop.github.url=" + wire.url(),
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
            settings.add("%s.webhook.url=%s/hook/%s".formatted(route, wire.url(), owner));
            settings.add("%s.webhook.secret=%s".formatted(route, WebhookReceiver.SECRET));
        }
        Node node = Node.start(folder.resolve(name), wrapper, settings);
        nodes.add(node);
        return node;
    }

    private Running run(Story story, Node node) {
        return new Running(story, story.registerAt(node, Mode.AUTO));
    }

    private void endsWithEveryEffectOnce(Running loop, Node seenFrom) {
        loop.story().endsWithEveryEffectOnce(seenFrom.loop(loop.id()), receiver);
    }

    /** The fixer's first try runs {@code meanwhile}, on the node that has the loop. */
    private Story fixedAfter(String name, ScriptedWorker.Edit meanwhile) {
        Story story = Story.in(github, "harbour/" + name, true);
        story.pr().worker().fixes("Off by one", "Counted from zero.", task -> {
            task.write("a.txt", "fixed\n");
            if (story.pr().worker().tasks("fix").size() == 1) {
                meanwhile.make(task);
            }
        });
        return story;
    }

    @Test
    @Order(1)
    void aNodeIsKilledJustBeforeAndJustAfterEveryKindOfWriteAndAnotherFinishesItsWork() throws Exception {
        Node first = start("first", List.of(), "120s");
        List<Wiretap.Trap> traps = new ArrayList<>();
        List<Running> loops = new ArrayList<>();
        for (Wiretap.Moment moment : Wiretap.Moment.values()) {
            for (Write write : Write.values()) {
                Story story = Story.in(github, (moment + "/" + write).toLowerCase(Locale.ROOT), write == Write.PUSH);
                traps.add(wire.hold(moment, write.of(story.pr())));
                loops.add(run(story, first));
            }
        }
        var fixing = new CompletableFuture<Void>();
        loops.add(run(
                fixedAfter("mid-round", task -> {
                    fixing.complete(null);
                    LoopHandle.eventually(
                            () -> assertThat(first.process().isAlive()).isFalse());
                }),
                first));
        Story proposed = Story.in(github, "harbour/proposed", true);
        var awaiting = new Running(proposed, proposed.registerAt(first, Mode.APPROVE));
        first.loop(awaiting.id()).reaches(LoopState.AWAITING_APPROVAL);
        LoopHandle.eventually(() -> assertThat(traps).allMatch(Wiretap.Trap::hasSprung));
        LoopHandle.eventually(() -> assertThat(fixing).isDone());

        first.process().kill();
        // Skips the two minutes for which the other nodes would wait for the dead node's writes to arrive.
        database.client()
                .sql("UPDATE intent SET in_flight_until = now() WHERE NOT settled")
                .update();
        second = start("second", List.of(), "5s");
        third = start("third", smallDiskAt(folder.resolve("third/mirrors")), "5s");
        // The minute for which the dead node's notifications would still be its own.
        database.client()
                .sql("UPDATE delivery SET due_at = now() WHERE due_at IS NOT NULL")
                .update();

        second.loop(awaiting.id()).approve();
        loops.add(awaiting);
        loops.forEach(loop -> endsWithEveryEffectOnce(loop, third));
        assertThat(proposed.pr().worker().tasks("fix"))
                .as("the fix outlived its node")
                .hasSize(1);
    }

    @Test
    @Order(2)
    void aNodeFreezesUntilItsWorkHasMovedAndDoesNothingTwiceWhenItWakes() throws Exception {
        var frozen = new CompletableFuture<Node>();
        var shownMeanwhile = new CompletableFuture<String>();
        var loop = run(
                fixedAfter("frozen", task -> {
                    Node node = task.worktree().startsWith(second.data()) ? second : third;
                    Node other = node.equals(second) ? third : second;
                    shownMeanwhile.complete(homePageOf(other));
                    node.signal("STOP");
                    frozen.complete(node);
                }),
                second);
        LoopHandle.eventually(() -> assertThat(frozen).isDone());
        assertThat(shownMeanwhile.get()).as("the other node's dashboard").contains("Fixing 1 finding");
        Node other = frozen.get().equals(second) ? third : second;

        try {
            endsWithEveryEffectOnce(loop, other);
        } finally {
            frozen.get().signal("CONT");
        }
        List<String> written = loop.story().pr().mutations();

        LoopHandle.eventually(() -> assertThat(frozen.get().data().resolve("worktrees"))
                .as("its pass has ended")
                .isEmptyDirectory());
        for (Node node : List.of(second, third)) {
            endsWithEveryEffectOnce(loop, node);
            assertThat(new Visitor(node.api().url())
                            .signedIn()
                            .open("/loops/" + loop.id())
                            .body())
                    .contains(new CommitId(loop.story().pr().head()).abbreviated(), "Converged");
        }
        assertThat(loop.story().pr().mutations()).isEqualTo(written);
    }

    @Test
    @Order(3)
    void theAnswerToEveryKindOfWriteTimesOut() {
        List<Wiretap.Trap> traps = new ArrayList<>();
        List<Running> loops = new ArrayList<>();
        for (Write write : Write.values()) {
            Story story = Story.in(github, ("harbour/late-" + write).toLowerCase(Locale.ROOT), write == Write.PUSH);
            traps.add(wire.hold(Wiretap.Moment.AFTER, write.of(story.pr())));
            loops.add(run(story, second));
        }

        loops.forEach(loop -> endsWithEveryEffectOnce(loop, second));
        assertThat(traps).allMatch(Wiretap.Trap::hasSprung);
        traps.forEach(Wiretap.Trap::release);
    }

    @Test
    @Order(4)
    void theDatabaseCrashesBetweenAWriteAndItsRecord() {
        Story story = Story.in(github, "harbour/database", false);
        Wiretap.Trap trap = wire.hold(Wiretap.Moment.AFTER, Write.REPLY.of(story.pr()));
        Running loop = run(story, second);
        LoopHandle.eventually(() -> assertThat(trap.hasSprung()).isTrue());

        // When one of its processes dies like this, PostgreSQL ends all sessions and recovers from its log.
        // It then takes no writes, as a standby would, until both nodes have noticed.
        setReadOnly("on");
        assertThatThrownBy(() -> database.client()
                        .sql("COPY (SELECT 1) TO PROGRAM 'kill -KILL $PPID'")
                        .update())
                .matches(DatabaseOutage::explains);
        trap.release();

        for (Node node : List.of(second, third)) {
            LoopHandle.eventually(() -> assertThat(node.process().output()).contains("The database does not answer"));
        }
        ServiceClient.Answer refusal = third.api().post("/api/v1/loops/%d/stop".formatted(loop.id()), "");
        assertThat(refusal.status()).isEqualTo(503);
        assertThat(refusal.detail()).contains("Check PostgreSQL");
        await().atMost(LoopHandle.PATIENCE).ignoreExceptions().untilAsserted(() -> setReadOnly("off"));
        LoopHandle.eventually(() -> assertThat(story.pr().copilot().requests()).isPositive());
        LoopHandle.eventually(
                () -> assertThat(third.api().get("/actuator/health").status()).isEqualTo(200));
        endsWithEveryEffectOnce(loop, third);
    }

    @Test
    @Order(5)
    void aNodeThatIsToldToStopRecordsTheWriteThatIsOnItsWayAndLeavesTheRestToTheOther() throws Exception {
        Story story = Story.in(github, "harbour/drained", false);
        Wiretap.Trap trap = wire.hold(Wiretap.Moment.AFTER, Write.REPLY.of(story.pr()));
        // So that the loop is the second node's.
        third.signal("STOP");
        Running loop = run(story, second);
        LoopHandle.eventually(() -> assertThat(trap.hasSprung()).isTrue());

        second.signal("TERM");
        LoopHandle.eventually(() -> assertThat(second.process().output()).contains("Stopping."));
        trap.release();

        assertThat(second.process().awaitExit()).isEqualTo(128 + 15);
        assertThat(second.process().output().split("Stopping.", 2)[1]).doesNotContain("ERROR", "\tat ");
        assertThat(story.pr().mutations()).containsExactly("addPullRequestReviewThreadReply");
        assertThat(database.client()
                        .sql("SELECT settled FROM intent WHERE loop_id = ?")
                        .param(loop.id())
                        .query(Boolean.class)
                        .list())
                .containsExactly(true);
        third.signal("CONT");
        endsWithEveryEffectOnce(loop, third);
    }

    @Test
    @Order(6)
    void aDiskThatFillsUpInTheMiddleOfAFixBlocksTheLoopUntilThereIsRoom() throws Exception {
        assumeTrue(
                canMountADisk() || System.getenv("CI") != null,
                "A small disk needs Linux, unshare and user namespaces.");
        Path filler = Path.of(
                "/proc/%d/root%s/mirrors/filler".formatted(third.process().pid(), third.data()));
        Running loop = run(
                fixedAfter(
                        "full",
                        task -> assertThatThrownBy(() -> Files.write(filler, new byte[141 << 20]))
                                .hasMessageContaining("No space")),
                third);

        assertThat(third.loop(loop.id()).reaches(LoopState.BLOCKED).reason())
                .contains("is full", "Free some space", "goes on by itself");
        Files.delete(filler);

        endsWithEveryEffectOnce(loop, third);
    }

    @Test
    @Order(7)
    void withItsDatabaseGoneANodeIsAliveButNotReadyAndStillStopsWhenToldTo() throws Exception {
        Story story = Story.in(github, "harbour/orphaned", false);
        Wiretap.Trap trap = wire.hold(Wiretap.Moment.AFTER, Write.REPLY.of(story.pr()));
        run(story, third);
        LoopHandle.eventually(() -> assertThat(trap.hasSprung()).isTrue());

        database.server().close();
        trap.release();

        assertThat(third.api().get("/actuator/health/readiness").status()).isEqualTo(503);
        assertThat(third.api().get("/actuator/health/liveness").status()).isEqualTo(200);
        third.signal("TERM");
        LoopHandle.eventually(() -> assertThat(third.process().isAlive()).isFalse());
    }

    private static String homePageOf(Node node) throws IOException {
        try {
            return new Visitor(node.api().url()).signedIn().open("/").body();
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

    /** A real file system of 140 MiB, which only the node sees. */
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

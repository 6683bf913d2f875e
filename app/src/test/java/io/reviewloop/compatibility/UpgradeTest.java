package io.reviewloop.compatibility;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.ledger.Migrations;
import io.reviewloop.model.Checks;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Recap;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.Rig;
import io.reviewloop.testing.Samples;
import io.reviewloop.testing.SpareDatabase;
import io.reviewloop.testing.Terminal;
import io.reviewloop.testing.Visitor;
import io.reviewloop.text.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.Scheduler;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A database that an earlier release wrote opens whole, its loops go on, and its clients still work. */
class UpgradeTest {
    @TempDir
    Path folder;

    private Rig rig;
    private SpareDatabase database;
    private FakePullRequest pr;

    @BeforeEach
    void openAPullRequestThatCopilotHasReviewed() throws IOException {
        rig = Rig.shared();
        database = SpareDatabase.create();
        pr = rig.github
                .createRepository("harbour/upgraded-" + UUID.randomUUID(), Map.of("README.md", "# Ferry\n"))
                .openPullRequest(Fixture.WAITING, Map.of("a.txt", Samples.numberedLines(40)));
        pr.copilot().submit(Script.findings(on("a.txt", 1, "A leak.")));
    }

    @AfterEach
    void stopService() {
        rig.stop();
        // Its loops have the ids that the shared database gives out too.
        rig.webhook.forget();
    }

    @ParameterizedTest
    @MethodSource("io.reviewloop.compatibility.Fixture#all")
    void nothingIsLostAndAWaitingLoopGoesOn(Fixture release) throws Exception {
        String backup = Files.readString(release.database());
        database.restore(backup);
        long waiting = giveTheWaitingLoopOurPullRequest();

        // Ahead of the service, which clears away what has expired.
        Migrations.migrateTo(lastMigration(), database.source());

        Map<String, Long> rows = Fixture.rowsIn(database.backup());
        Fixture.rowsIn(backup)
                .forEach((table, count) -> assertThat(rows.getOrDefault(table, 0L))
                        .as("Rows in %s", table)
                        .isGreaterThanOrEqualTo(count));

        serve("spring.quartz.auto-startup=false");

        JsonNode answers = JsonMapper.shared().readTree(release.answers());
        answers.forEachEntry((path, then) -> assertHolds(Fixture.answer(rig.api(), path), then, path));
        assertTheDashboardShowsEveryLoop();
        assertTheRecordIsIntact();
        assertThat(new Contract(Fixture.answer(rig.api(), "/v3/api-docs"))
                        .breachesOf(new Contract(JsonMapper.shared().readTree(release.openApi()))))
                .isEmpty();

        rig.bean(Scheduler.class).start();

        var loop = new LoopHandle(rig::api, waiting);
        assertThat(loop.converges().proof().headOid()).isEqualTo(new CommitId(pr.head()));
        assertThat(pr.thread("A leak").ourReplies()).singleElement().asString().startsWith("Fixed in");
        assertThat(pr.copilot().requests()).as("only for the fix").isOne();
    }

    @Test
    void theRowsOfVersion3AreAllThereAndARunningLoopConverges() throws Exception {
        Migrations.migrateTo("3", database.source());
        database.jdbc()
                .sql(Resources.read("released/version-3.sql").replace("'PULL_REQUEST'", "'" + pr.id() + "'"))
                .update();

        serve();

        var ended = new LoopHandle(rig::api, 1);
        assertThat(ended.now().proof())
                .extracting(Proof::headOid, Proof::escalated, Proof::checks)
                .containsExactly(new CommitId("bbbbbbb"), List.of(2L), Checks.UNKNOWN);
        assertThat(ended.findings())
                .extracting(FindingView::rule, FindingView::commit, FindingView::needsYou)
                .containsExactly(
                        tuple("rail.person", new CommitId("bbbbbbb"), false), tuple("rail.human-thread", null, true));
        assertThat(ended.recaps().get(0).signals())
                .containsExactly(new Recap.Signal("swelling-diff", true, "It grew.", List.of()));
        assertThat(rig.count("finding WHERE ruled")).isOne();
        assertThat(new Visitor(rig.api().url()).signedIn().open("/loops/1").body())
                .contains("Old fares", "It grew.", "make test");
        assertThat(new LoopHandle(rig::api, 2).converges().proof().headOid()).isEqualTo(new CommitId(pr.head()));
    }

    private static String lastMigration() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("../db/migration"))) {
            return String.valueOf(files.mapToInt(file ->
                            Integer.parseInt(file.getFileName().toString().replaceFirst("V(\\d+)__.*", "$1")))
                    .max()
                    .orElseThrow());
        }
    }

    /** The sandbox that the release knew is gone, and its ids mean other things in this one. */
    private long giveTheWaitingLoopOurPullRequest() {
        database.jdbc()
                .sql("UPDATE loop SET node_id = 'gone-' || node_id, status_comment_id = 'gone-' || status_comment_id")
                .update();
        long id = database.jdbc()
                .sql("UPDATE loop SET node_id = ? WHERE title = ? RETURNING id")
                .params(pr.id(), Fixture.WAITING)
                .query(Long.class)
                .single();
        database.jdbc()
                .sql("UPDATE review_request SET head_oid = ? WHERE loop_id = ?")
                .params(pr.head(), id)
                .update();
        return id;
    }

    private void serve(String... more) {
        List<String> settings = new ArrayList<>(database.settings());
        settings.add("reviewloop.data-dir=" + folder);
        settings.addAll(List.of(more));
        rig.use(settings);
    }

    /** Members may have been added. */
    private static void assertHolds(JsonNode now, JsonNode then, String place) {
        if (then.isObject()) {
            then.forEachEntry((name, member) -> assertHolds(now.path(name), member, place + " ." + name));
        } else if (place.endsWith(" .warnings")) {
            // They are worked out for each answer, and this service's settings add one.
            assertThat(now).as(place).containsAll(then);
        } else if (then.isArray()) {
            assertThat(now).as(place).hasSameSizeAs(then);
            IntStream.range(0, then.size()).forEach(i -> assertHolds(now.path(i), then.path(i), place + "[" + i + "]"));
        } else {
            assertThat(now.toString()).as(place).isEqualTo(then.toString());
        }
    }

    private void assertTheDashboardShowsEveryLoop() throws Exception {
        var visitor = new Visitor(rig.api().url()).signedIn();
        for (JsonNode loop : rig.api().get("/api/v1/loops").json().path("items")) {
            assertThat(Jsoup.parse(visitor.open("/loops/" + loop.path("id").asLong())
                                    .body())
                            .text())
                    .contains(loop.path("title").asString().replace('\t', ' '));
        }
        assertThat(visitor.open("/").body()).contains(Fixture.WAITING);
        assertThat(visitor.open("/guard").body()).contains("gh pr merge 1");
        assertThat(visitor.open("/notifications").body()).contains("webhook");
    }

    private void assertTheRecordIsIntact() throws IOException {
        var terminal = new Terminal(folder, folder);
        terminal.environment.put("REVIEWLOOP_API_TOKEN", Rig.API_TOKEN);
        Files.writeString(
                folder.resolve("keys.pem"),
                terminal.run("audit", "keys").exits(0).out());
        assertThat(terminal.run("audit", "verify", "--key", "keys.pem").exits(0).out())
                .startsWith("Intact");
    }
}

package io.reviewloop.compatibility;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.github.Checks;
import io.reviewloop.loop.Proof;
import io.reviewloop.platform.database.DatabaseMigrator;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.review.FindingView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.IsolatedSchema;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestTerminal;
import io.reviewloop.worker.Recap;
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

/**
 * Checks that an earlier release's database opens with nothing lost, that its loops continue, and that its API clients
 * still work.
 */
class UpgradeTest {
    @TempDir
    Path folder;

    private TestRig rig;
    private IsolatedSchema database;
    private FakePullRequest pr;

    @BeforeEach
    void openAPullRequestThatCopilotHasReviewed() throws IOException {
        rig = TestRig.shared();
        database = IsolatedSchema.create();
        pr = rig.github
                .createRepository("harbour/upgraded-" + UUID.randomUUID(), Map.of("README.md", "# Ferry\n"))
                .openPullRequest(ReleaseFixture.WAITING_TITLE, Map.of("a.txt", SampleData.numberedLines(40)));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A leak.")));
    }

    @AfterEach
    void stopService() {
        rig.stop();
        // Clear the notifications, because this database's loop ids also occur in the shared database.
        rig.webhook.reset();
    }

    @ParameterizedTest
    @MethodSource("io.reviewloop.compatibility.ReleaseFixture#all")
    void nothingIsLostAndAWaitingLoopGoesOn(ReleaseFixture release) throws Exception {
        String backup = Files.readString(release.database());
        database.restore(backup);
        long waiting = giveTheWaitingLoopOurPullRequest();

        // Migrate and count before starting the service, which deletes expired rows.
        DatabaseMigrator.migrateTo(lastMigration(), database.source());

        Map<String, Long> rows = ReleaseFixture.countRows(database.backup());
        ReleaseFixture.countRows(backup)
                .forEach((table, count) -> assertThat(rows.getOrDefault(table, 0L))
                        .as("Rows in %s", table)
                        .isGreaterThanOrEqualTo(count));

        serve("spring.quartz.auto-startup=false");

        JsonNode answers = JsonMapper.shared().readTree(release.answers());
        answers.forEachEntry(
                (path, released) -> assertStillContains(ReleaseFixture.response(rig.api(), path), released, path));
        assertTheDashboardShowsEveryLoop();
        assertTheRecordIsIntact();
        assertThat(new OpenApiContract(ReleaseFixture.response(rig.api(), "/v3/api-docs"))
                        .breakingChangesSince(
                                new OpenApiContract(JsonMapper.shared().readTree(release.openApi()))))
                .isEmpty();

        rig.bean(Scheduler.class).start();

        var loop = new LoopHandle(rig::api, waiting);
        assertThat(loop.converges().proof().headOid()).isEqualTo(new CommitId(pr.head()));
        assertThat(pr.thread("A leak").ourReplies()).singleElement().asString().startsWith("Fixed in");
        assertThat(pr.copilot().requests()).as("only for the fix").isOne();
    }

    @Test
    void theRowsOfVersion3AreAllThereAndARunningLoopConverges() throws Exception {
        DatabaseMigrator.migrateTo("3", database.source());
        database.jdbc()
                .sql(BundledResources.read("released/version-3.sql").replace("'PULL_REQUEST'", "'" + pr.id() + "'"))
                .update();

        serve();

        var ended = new LoopHandle(rig::api, 1);
        assertThat(ended.current().proof())
                .extracting(Proof::headOid, Proof::escalated, Proof::checks)
                .containsExactly(new CommitId("bbbbbbb"), List.of(2L), Checks.UNKNOWN);
        assertThat(ended.findings())
                .extracting(FindingView::rule, FindingView::commit, FindingView::needsYou)
                .containsExactly(
                        tuple("rail.person", new CommitId("bbbbbbb"), false), tuple("rail.human-thread", null, true));
        assertThat(ended.recaps().get(0).signals())
                .containsExactly(new Recap.Signal("swelling-diff", true, "It grew.", List.of()));
        assertThat(rig.count("finding WHERE ruled")).isOne();
        assertThat(new DashboardClient(rig.api().url())
                        .signedIn()
                        .open("/loops/1")
                        .body())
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

    /**
     * Points the waiting loop at this test's pull request. The release's sandbox no longer exists, and its ids mean
     * other things in this one.
     */
    private long giveTheWaitingLoopOurPullRequest() {
        database.jdbc()
                .sql("UPDATE loop SET node_id = 'gone-' || node_id, status_comment_id = 'gone-' || status_comment_id")
                .update();
        long id = database.jdbc()
                .sql("UPDATE loop SET node_id = ? WHERE title = ? RETURNING id")
                .params(pr.id(), ReleaseFixture.WAITING_TITLE)
                .query(Long.class)
                .single();
        database.jdbc()
                .sql("UPDATE review_request SET head_oid = ? WHERE loop_id = ?")
                .params(pr.head(), id)
                .update();
        return id;
    }

    private void serve(String... extraSettings) {
        List<String> settings = new ArrayList<>(database.settings());
        settings.add("reviewloop.data-dir=" + folder);
        settings.addAll(List.of(extraSettings));
        rig.runWith(settings);
    }

    /** Asserts that a response still has everything that the release returned. Fields may have been added. */
    private static void assertStillContains(JsonNode actual, JsonNode released, String location) {
        if (released.isObject()) {
            released.forEachEntry(
                    (name, member) -> assertStillContains(actual.path(name), member, location + " ." + name));
        } else if (location.endsWith(" .warnings")) {
            // Warnings are computed for each response, and this service's settings add one.
            assertThat(actual).as(location).containsAll(released);
        } else if (released.isArray()) {
            assertThat(actual).as(location).hasSameSizeAs(released);
            IntStream.range(0, released.size())
                    .forEach(i -> assertStillContains(actual.path(i), released.path(i), location + "[" + i + "]"));
        } else {
            assertThat(actual.toString()).as(location).isEqualTo(released.toString());
        }
    }

    private void assertTheDashboardShowsEveryLoop() throws Exception {
        var dashboardClient = new DashboardClient(rig.api().url()).signedIn();
        for (JsonNode loop : rig.api().get("/api/v1/loops").json().path("items")) {
            assertThat(Jsoup.parse(dashboardClient
                                    .open("/loops/" + loop.path("id").asLong())
                                    .body())
                            .text())
                    .contains(loop.path("title").asString().replace('\t', ' '));
        }
        assertThat(dashboardClient.open("/").body()).contains(ReleaseFixture.WAITING_TITLE);
        assertThat(dashboardClient.open("/guard").body()).contains("gh pr merge 1");
        assertThat(dashboardClient.open("/notifications").body()).contains("webhook");
    }

    private void assertTheRecordIsIntact() throws IOException {
        var terminal = new TestTerminal(folder, folder);
        terminal.environment.put("REVIEWLOOP_API_TOKEN", TestRig.API_TOKEN);
        Files.writeString(
                folder.resolve("keys.pem"),
                terminal.run("audit", "keys").exits(0).out());
        assertThat(terminal.run("audit", "verify", "--key", "keys.pem").exits(0).out())
                .startsWith("Intact");
    }
}

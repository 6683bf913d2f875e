package io.reviewloop.compatibility;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.github.Checks;
import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.guard.audit.AuditRecordSealer;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.database.DatabaseMigrator;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.FindingView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.IsolatedSchema;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestRigPool;
import io.reviewloop.testing.TestTerminal;
import io.reviewloop.worker.Recap;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.listeners.JobListenerSupport;
import org.springframework.util.FileSystemUtils;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Checks that an earlier release's database and data folder open with nothing lost, that its loops continue, and that its API clients
 * still work.
 */
class UpgradeTest {
    private static final ReleaseFixture VERSION_14 = ReleaseFixture.named("version-14");

    @TempDir
    Path folder;

    private TestRig rig;
    private IsolatedSchema database;
    private FakePullRequest pr;

    @BeforeEach
    void openAPullRequestThatCopilotHasReviewed() throws IOException {
        rig = TestRigPool.borrow();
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

        FileSystemUtils.copyRecursively(release.dataFolder(), folder);
        serve("spring.quartz.auto-startup=false");

        JsonNode answers = JsonMapper.shared().readTree(release.answers());
        answers.forEachEntry(
                (path, released) -> assertStillContains(ReleaseFixture.response(rig.api(), path), released, path));
        assertTheDashboardShowsEveryLoop();
        assertTheRecordIsIntact(release);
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
    void theServiceRefusesADatabaseThatALaterReleaseUpgraded() throws IOException {
        DatabaseMigrator.migrateTo(lastMigration(), database.source());
        database.jdbc()
                .sql(
                        "INSERT INTO flyway_schema_history VALUES (999, '999', 'later', 'SQL', 'V999__later.sql', 1, 'postgres', now(), 1, true)")
                .update();

        assertThatThrownBy(this::serve)
                .rootCause()
                .isInstanceOf(Problem.class)
                .hasMessageContaining("A later release has upgraded the database to version 999");
    }

    @Test
    void aStartThatFailsOnAServerSettingDoesNotUpgradeTheDatabase() {
        DatabaseMigrator.migrateTo("14", database.source());

        assertThatThrownBy(() -> serve("server.port=eighty")).hasStackTraceContaining("eighty");

        assertThat(database.jdbc()
                        .sql("SELECT max(version::int) FROM flyway_schema_history")
                        .query(Integer.class)
                        .single())
                .isEqualTo(14);
    }

    @Test
    void theServiceRefusesADatabaseWithOtherTables() {
        database.jdbc().sql("CREATE TABLE invoice (id int)").update();

        assertThatThrownBy(this::serve)
                .rootCause()
                .isInstanceOf(Problem.class)
                .hasMessageContaining("Name an empty one");
    }

    /** Version 14 stored Quartz jobs under class names that no longer exist. Its loop 9 was left with a pending pass. */
    @Test
    void theJobsThatVersion14StoredRunAfterTheMigration() throws Exception {
        database.restore(Files.readString(VERSION_14.database()));
        assertThat(storedJobClasses())
                .containsExactlyInAnyOrder(
                        "io.reviewloop.loop.PassJob", "io.reviewloop.loop.ProbeJob", "io.reviewloop.loop.WatchJob");
        // No loop is due, so nothing replaces the stored pass. Only the stored trigger has this description.
        database.jdbc().sql("""
    UPDATE loop SET due_at = NULL;
    UPDATE qrtz_triggers SET description = 'stored', next_fire_time = 1 WHERE job_group = 'pass'""").update();

        DatabaseMigrator.migrateTo(lastMigration(), database.source());
        for (String name : storedJobClasses()) {
            assertThat(Class.forName(name)).isAssignableTo(Job.class);
        }
        serve(
                "spring.quartz.auto-startup=false",
                "reviewloop.watch.asked.repositories=harbour/nowhere",
                "reviewloop.watch.asked.labels=loop");
        Set<String> finished = ConcurrentHashMap.newKeySet();
        Scheduler scheduler = rig.bean(Scheduler.class);
        var listener = new JobListenerSupport() {
            @Override
            public String getName() {
                return "test";
            }

            @Override
            public void jobWasExecuted(JobExecutionContext run, JobExecutionException failure) {
                if (failure == null) {
                    finished.add(run.getJobDetail().getKey()
                            + ("stored".equals(run.getTrigger().getDescription()) ? " as stored" : ""));
                }
            }
        };
        scheduler.getListenerManager().addJobListener(listener);
        rig.bean(CredentialJobScheduler.class).quartz().getListenerManager().addJobListener(listener);
        scheduler.start();

        LoopHandle.eventually(() -> assertThat(finished)
                .contains(
                        "pass.9 as stored",
                        "DEFAULT.probe",
                        "DEFAULT.watch",
                        "ProbeJob.token",
                        "ClosedPullRequestJob.token",
                        "EnrolmentJob.token"));
    }

    @Test
    void whatVersion14StoredAsSentencesOrAsOlderJsonKeepsItsMeaning() throws Exception {
        database.restore(Files.readString(VERSION_14.database()));
        database.jdbc().sql("""
                UPDATE loop SET obstacle = 'A rule refused the push.' WHERE id = 3;
                UPDATE proposal SET items = '["a reply",
                    "The pull request is approved by ann, bob, and a push could dismiss that.",
                    "Auto-merge is on, so a push or a resolved thread could merge the pull request.",
                    "The pull request is in the merge queue, and may merge at any moment."]';
                UPDATE notification SET type = 'loop.blocked', occasion = 'run 1, round 2, RATE_LIMIT'
                WHERE id = (SELECT id FROM notification LIMIT 1)""").update();
        // No migration rewrites JSON, so it can lack members that were added later.
        database.jdbc().sql("""
    UPDATE loop SET proof = '{"headOid": "bbbbbbb", "reviewCommitOid": "bbbbbbb", "submittedAt": "2026-12-01T12:00:00Z",
        "reviewUrl": "url", "escalated": [2], "singleIteration": false}' WHERE id = 1;
    UPDATE finding SET answered_at = now(), standing = '{"open": true,
        "claim": {"action": "ESCALATE", "rule": "rail.human-thread", "rationale": "Theirs.", "log": null},
        "latest": {"author": "teammate", "body": "Why this?", "url": "url"}}' WHERE loop_id = 1;
    UPDATE change SET verified_with = '["make test"]', verify_log = '$ make test' WHERE loop_id = 1;
    UPDATE recap SET loop_id = 1, signals = '[{"name": "swelling-diff", "fired": true, "evidence": "It grew."}]'""").update();

        serve("spring.quartz.auto-startup=false");

        LoopView converged = new LoopHandle(rig::api, 3).current();
        assertThat(converged.cause()).isEqualTo("unknown");
        assertThat(converged.reason()).startsWith("1 needs you. Copilot reviewed");
        assertThat(rig.bean(LoopStore.class).find(3).orElseThrow().pushBlocker())
                .isEqualTo(new Cause.Unknown("A rule refused the push."));
        assertThat(database.jdbc()
                        .sql("SELECT jsonb_array_elements_text(items) FROM proposal")
                        .query(String.class)
                        .list())
                .containsOnly(
                        "a reply",
                        new Cause.MergeRisk(Cause.MergeRisk.Kind.APPROVED, List.of("ann", "bob")).key(),
                        new Cause.MergeRisk(Cause.MergeRisk.Kind.AUTO_MERGE, List.of()).key(),
                        new Cause.MergeRisk(Cause.MergeRisk.Kind.QUEUED, List.of()).key());
        assertThat(database.jdbc()
                        .sql("SELECT occasion FROM notification WHERE type = 'loop.blocked'")
                        .query(String.class)
                        .list())
                .contains("run 1, round 2, " + new Cause.RateLimit("").wireName());

        var loop = new LoopHandle(rig::api, 1);
        assertThat(loop.current().proof())
                .extracting(Proof::headOid, Proof::escalated, Proof::checks)
                .containsExactly(new CommitId("bbbbbbb"), List.of(2L), Checks.UNKNOWN);
        assertThat(loop.findings())
                .extracting(FindingView::rule, FindingView::needsYou)
                .containsExactly(tuple("rail.human-thread", true));
        assertThat(loop.recaps().get(0).signals())
                .containsExactly(new Recap.Signal("swelling-diff", true, "It grew.", List.of()));
        assertThat(new DashboardClient(rig.api().url())
                        .signedIn()
                        .open("/loops/1")
                        .body())
                .contains("It grew.", "make test");
    }

    private List<String> storedJobClasses() {
        return database.jdbc()
                .sql("SELECT job_class_name FROM qrtz_job_details")
                .query(String.class)
                .list();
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
        // The release stored its jobs under the default name, which a rig does not use.
        settings.add("spring.quartz.scheduler-name=quartzScheduler");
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

    /** The service keeps the release's key, and its next seal cites the one that the release left in the data folder. */
    private void assertTheRecordIsIntact(ReleaseFixture release) throws IOException {
        for (String file : List.of("node-id", "record-key", "record-key.pub")) {
            assertThat(folder.resolve(file))
                    .hasSameTextualContentAs(release.dataFolder().resolve(file));
        }
        rig.bean(AuditRecordSealer.class).seal();
        var terminal = new TestTerminal(folder, folder);
        terminal.environment.put("REVIEWLOOP_API_TOKEN", TestRig.API_TOKEN);
        Files.writeString(
                folder.resolve("keys.pem"),
                terminal.run("audit", "keys").exits(0).out());
        assertThat(terminal.run("audit", "verify", "--key", "keys.pem").exits(0).out())
                .startsWith("Intact");
        assertThat(terminal.run("audit", "verify").exits(0).out()).startsWith("Intact");
    }
}

package io.reviewloop.benchmarks;

import static io.reviewloop.benchmarks.BenchmarkEnvironment.await;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.benchmarks.BenchmarkEnvironment.WaitingLoop;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeWebhookSender;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.ServiceNode;
import io.reviewloop.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Nodes of a packaged service on one PostgreSQL, with a sandbox in which many owners have installed the App. */
final class InstallationsEnvironment implements AutoCloseable {

    /** {@code copies} are its loops that were not registered through the API, in a random order. */
    record Installation(String owner, FakeApp.FakeInstallation app, List<WaitingLoop> copies) {}

    final Sandbox github;
    final List<ServiceNode> nodes = new ArrayList<>();
    final List<Installation> installations = new ArrayList<>();
    final JdbcClient sql;
    private final TestDatabase database;
    private final SingleConnectionDataSource connection;

    InstallationsEnvironment(Checkout checkout, Path folder, int nodeCount, int installationCount) throws IOException {
        github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        IntStream.range(0, installationCount)
                .mapToObj("owner-%d"::formatted)
                .forEach(owner ->
                        installations.add(new Installation(owner, github.app().install(owner), new ArrayList<>())));
        database = TestDatabase.start();
        connection = database.openConnection();
        sql = JdbcClient.create(connection);
        sql.sql("ALTER SYSTEM RESET fsync").update();
        sql.sql("SELECT pg_reload_conf()").query().singleValue();
        List<String> settings = new ArrayList<>(database.settings());
        settings.addAll(List.of(
                "reviewloop.github.url=" + github.url(),
                "reviewloop.github.webhook-secret=" + FakeWebhookSender.SECRET,
                "reviewloop.github.app.client-id=" + FakeApp.CLIENT_ID,
                "reviewloop.github.app.private-key="
                        + Files.writeString(folder.resolve("app.pem"), FakeApp.privateKey()),
                "reviewloop.worker.command=" + String.join(",", github.workerCommand()),
                "reviewloop.review.timeout=4h"));
        for (int number = 0; number < nodeCount; number++) {
            nodes.add(checkout.startNode(folder.resolve("node-" + number), List.of(), settings));
        }
    }

    /**
     * Gives each installation this many loops, which have waited ten minutes for a review. Only the first of each
     * repository is registered. The first installation has ten repositories, enough for its passes to take every thread
     * if only repositories were limited.
     */
    void createWaitingLoops(int count, int repositoriesEach) {
        record Original(Installation installation, FakePullRequest pr, int copies) {}
        List<Original> originals = new ArrayList<>();
        for (Installation installation : installations) {
            int repositories = originals.isEmpty() ? 10 : repositoriesEach;
            for (int number = 0; number < repositories; number++) {
                FakePullRequest pr = github.createRepository(
                                installation.owner() + "/ferry-" + number, Map.of("README.md", "# Ferry\n"))
                        .openPullRequest("Change", Map.of("a.txt", "a\n"));
                pr.copilot().isAskedByAPerson();
                originals.add(new Original(installation, pr, count / repositories - 1));
            }
        }
        List<ServiceRestClient> apis = nodes.stream().map(ServiceNode::api).toList();
        for (int index = 0; index < originals.size(); index++) {
            ServiceRestClient.Response response = apis.get(index % apis.size())
                    .post(
                            "/api/v1/loops",
                            Map.of("pullRequest", originals.get(index).pr().url()));
            assertThat(response.status()).as(response.text()).isEqualTo(201);
        }
        await(() -> count("loop WHERE phase = 'WAITING_FOR_REVIEW'") == originals.size()
                && count("qrtz_triggers WHERE job_group = 'pass'") == 0);
        sql.sql("BEGIN").update();
        originals.forEach(original -> original.installation().copies().addAll(copy(original.pr(), original.copies())));
        sql.sql("COMMIT").update();
        // Autovacuum would have done this while the loops were being registered.
        sql.sql("ANALYZE").update();
        installations.forEach(installation -> Collections.shuffle(installation.copies(), new Random(1)));
    }

    /** The pull requests differ only in their id and number, so the copied fingerprint is right for each. */
    private List<WaitingLoop> copy(FakePullRequest original, int count) {
        List<FakePullRequest> prs = original.repository().openCopiesOf(original, count);
        List<Long> ids = sql.sql("""
                        WITH original AS (SELECT * FROM loop WHERE node_id = :original),
                        added AS (
                            INSERT INTO loop OVERRIDING SYSTEM VALUE
                            SELECT copy.* FROM original,
                                (SELECT pr, turn, nextval(pg_get_serial_sequence('loop', 'id')) AS id
                                 FROM unnest(:prs) WITH ORDINALITY AS listed (pr, turn)) AS each,
                                jsonb_populate_record(original::text::loop, jsonb_build_object(
                                    'id', each.id, 'node_id', pr, 'number', number + turn,
                                    'url', regexp_replace(url, '\\d+$', (number + turn)::text),
                                    'passed_at', passed_at - interval '10 minutes')) AS copy
                            RETURNING id, number),
                        plans AS (
                            INSERT INTO verification_plan
                            SELECT added.id, plan FROM added, original JOIN verification_plan ON loop_id = original.id)
                        SELECT id FROM added ORDER BY number""")
                .param("original", original.id())
                .param("prs", prs.stream().map(FakePullRequest::id).toArray(String[]::new))
                .query(Long.class)
                .list();
        return IntStream.range(0, count)
                .mapToObj(index -> new WaitingLoop(prs.get(index), ids.get(index)))
                .toList();
    }

    /** Checks that the reviewed copies have converged, and that the others wait exactly as the registered loops do. */
    void assertCopiesBehaveAsRegisteredLoops(Collection<WaitingLoop> reviewed) {
        String ids = reviewed.stream()
                .map(loop -> String.valueOf(loop.loopId()))
                .collect(Collectors.joining(", ", "(", ")"));
        LoopHandle.eventually(
                () -> assertThat(count("loop WHERE state = 'CONVERGED' AND proof IS NOT NULL AND id IN " + ids))
                        .isEqualTo(reviewed.size()));
        // A wrong fingerprint would have been replaced by the probe or by a routine snapshot.
        assertThat(count("""
                loop JOIN loop original ON original.repository_id = loop.repository_id AND original.number = 1
                WHERE loop.id NOT IN %s AND loop.failures = 0 AND original.failures = 0
                    AND (loop.state, loop.phase, loop.pulse, loop.sighting)
                        IS DISTINCT FROM (original.state, original.phase, original.pulse, original.sighting)""".formatted(ids))).isZero();
        assertThat(installations.stream()
                        .flatMap(each -> each.copies().stream())
                        .filter(loop -> !loop.pr().mutations().isEmpty()))
                .containsExactlyInAnyOrderElementsOf(reviewed);
    }

    int count(String rows) {
        return sql.sql("SELECT count(*) FROM " + rows).query(Integer.class).single();
    }

    CpuMeter startCpuMeter() {
        Map<String, List<ProcessHandle>> groups = new LinkedHashMap<>();
        nodes.forEach(node -> groups.put(
                "node " + groups.size(),
                ProcessHandle.of(node.process().pid()).stream().toList()));
        groups.put("PostgreSQL", databaseProcesses());
        groups.put("sandbox", List.of(ProcessHandle.current()));
        return new CpuMeter(groups);
    }

    /** Lists PostgreSQL's processes. It is empty if the server runs in a container. */
    private List<ProcessHandle> databaseProcesses() {
        long backend = sql.sql("SELECT pg_backend_pid()").query(Long.class).single();
        return ProcessHandle.of(backend)
                .filter(process -> process.info().command().orElse("").endsWith("postgres"))
                .flatMap(ProcessHandle::parent)
                .stream()
                .flatMap(server -> Stream.concat(Stream.of(server), server.children()))
                .toList();
    }

    @Override
    public void close() throws Exception {
        connection.destroy();
        nodes.forEach(ServiceNode::close);
        github.close();
        database.server().close();
    }
}

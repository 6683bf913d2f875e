package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.backup.DatabaseDump;
import io.reviewloop.platform.database.EmbeddedDatabase;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Saves the packaged jar's database, data folder, markers and API responses as a {@link ReleaseFixture}. Run it with {@code ./mvnw verify
 * -Dfixture=NAME}.
 */
class FixtureWriter {
    /** Quartz tables for features that are not used, or whose rows a clean stop deletes. */
    private static final Set<String> MAY_BE_EMPTY = Set.of(
            "qrtz_blob_triggers",
            "qrtz_calendars",
            "qrtz_cron_triggers",
            "qrtz_fired_triggers",
            "qrtz_paused_trigger_grps",
            "qrtz_simprop_triggers");

    /** The files that cannot be made again. The database is saved as a backup, and the scenario sets the API token. */
    private static final List<String> DATA_FILES = List.of("node-id", "record-key", "record-key.pub", "record-seal");

    @TempDir
    Path folder;

    @Test
    void write() throws Exception {
        String name = System.getProperty("fixture", "");
        assertThat(name).as("The name in -Dfixture=NAME").matches("\\w[\\w.-]*").isNotEqualTo("true");
        ReleaseFixture fixture = ReleaseFixture.named(name);
        assertThat(fixture.folder())
                .as("A fixture is never rewritten, so give a new name")
                .doesNotExist();
        Path jar = Path.of("target/reviewloop.jar");

        var backup = new StringWriter();
        JsonNode answers;
        JsonNode openApi;
        JsonNode markers;
        try (var github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
                var databaseFolder = DataFolder.open(folder.resolve("database"));
                var database = EmbeddedDatabase.start(databaseFolder)) {
            github.rateLimit().lift();
            List<String> settings = List.of(
                    "reviewloop.data-dir=" + folder.resolve("data"),
                    "spring.datasource.url=" + database.getJdbcUrl(),
                    "spring.datasource.username=" + database.getUsername(),
                    "spring.datasource.password=" + database.getPassword());
            try (var scenario = new FixtureScenario(jar, github, settings)) {
                ServiceRestClient api = scenario.run();
                openApi = ReleaseFixture.response(api, "/v3/api-docs");
                answers = stableResponses(api);
                markers = JsonMapper.shared().valueToTree(scenario.markedTexts());
            }
            DatabaseDump.writeWithSessions(
                    new DriverManagerDataSource(database.getJdbcUrl(), database.getUsername(), database.getPassword()),
                    backup);
        }

        assertThat(emptyTables(backup.toString()))
                .as("Tables with no rows. Add a step for each to FixtureScenario")
                .isEmpty();
        assertThat(Pattern.compile(Stream.of(
                                        folder.getFileName(),
                                        jar.toAbsolutePath().getParent(),
                                        Path.of(System.getProperty("user.home")))
                                .map(path -> Pattern.quote(path + "/"))
                                .collect(Collectors.joining("|", ".{0,80}(", ").{0,80}")))
                        .matcher(backup + answers.toString() + markers)
                        .results()
                        .map(MatchResult::group))
                .as("Paths of this machine")
                .isEmpty();
        Files.createDirectories(fixture.folder());
        Files.writeString(fixture.database(), backup.toString());
        Files.writeString(fixture.answers(), answers.toPrettyString() + "\n");
        Files.writeString(fixture.openApi(), openApi.toPrettyString() + "\n");
        Files.writeString(fixture.markers(), markers.toPrettyString() + "\n");
        Path data = Files.createDirectory(fixture.dataFolder());
        for (String file : DATA_FILES) {
            Files.copy(folder.resolve("data").resolve(file), data.resolve(file));
        }
    }

    private static List<String> emptyTables(String backup) {
        return ReleaseFixture.countRows(backup).entrySet().stream()
                .filter(table -> table.getValue() == 0 && !MAY_BE_EMPTY.contains(table.getKey()))
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /**
     * Waits until the responses stop changing, because a loop that has reached its state may still be finishing a pass.
     */
    private static JsonNode stableResponses(ServiceRestClient api) {
        var last = new AtomicReference<JsonNode>();
        return await().atMost(LoopHandle.TIMEOUT)
                .pollInterval(Duration.ofSeconds(2))
                .until(() -> answers(api), now -> now.equals(last.getAndSet(now)));
    }

    private static JsonNode answers(ServiceRestClient api) {
        List<String> paths = new ArrayList<>(List.of("/api/v1/guard", "/api/v1/record/keys"));
        for (JsonNode loop : api.get("/api/v1/loops").json().path("items")) {
            String path = "/api/v1/loops/" + loop.path("id").asLong();
            Stream.of("", "/findings", "/rounds", "/recaps", "/verification")
                    .map(path::concat)
                    .forEach(paths::add);
            if (loop.hasNonNull("proposalId")) {
                paths.add(path + "/proposal");
            }
        }
        ObjectNode answers = JsonMapper.shared().createObjectNode();
        paths.forEach(path -> answers.set(path, ReleaseFixture.response(api, path)));
        return answers;
    }
}

package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.ServiceRestClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * The database, data folder, markers and API responses of one release, which every later release is tested against. {@link FixtureWriter}
 * creates a fixture.
 */
public record ReleaseFixture(Path folder) {
    /** The title of the pull request whose loop was left waiting for its first review. */
    public static final String WAITING_TITLE = "Waits for a review";

    /** Replaces the service's address, which differs in each test run. */
    static final String ADDRESS_PLACEHOLDER = "https://reviewloop.example";

    private static final Path RELEASED = Path.of("src/test/resources/released");

    public static ReleaseFixture named(String name) {
        return new ReleaseFixture(RELEASED.resolve(name));
    }

    public static List<ReleaseFixture> all() throws IOException {
        try (Stream<Path> entries = Files.list(RELEASED)) {
            return entries.filter(Files::isDirectory)
                    .sorted()
                    .map(ReleaseFixture::new)
                    .toList();
        }
    }

    /** The database backup, in the format of {@code reviewloop backup}. */
    public Path database() {
        return folder.resolve("database.txt");
    }

    public Path dataFolder() {
        return folder.resolve("data-folder");
    }

    /** A JSON list of the comments and commit messages in which the release left a marker or a trailer. */
    public Path markers() {
        return folder.resolve("markers.json");
    }

    public Path openApi() {
        return folder.resolve("openapi.json");
    }

    /** The file with the API's responses for that database, by path. */
    public Path answers() {
        return folder.resolve("answers.json");
    }

    /** Counts a backup's rows, by table. */
    public static Map<String, Long> countRows(String backup) {
        return Pattern.compile("(?msd)^COPY (\\S+) [^\\n]*\\n(.*?)^\\\\\\.$")
                .matcher(backup)
                .results()
                .collect(Collectors.toMap(
                        table -> table.group(1), table -> table.group(2).lines().count()));
    }

    /** Fetches an API response in the form in which a fixture stores it. */
    public static JsonNode response(ServiceRestClient api, String path) {
        ServiceRestClient.Response response = api.get(path);
        assertThat(response.status()).as("%s: %s", path, response.text()).isEqualTo(200);
        return JsonMapper.shared().readTree(response.text().replace(api.url(), ADDRESS_PLACEHOLDER));
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}

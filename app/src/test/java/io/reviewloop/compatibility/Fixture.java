package io.reviewloop.compatibility;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.ServiceClient;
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

/** What one release wrote and answered, which every later release is tested against. {@link FixtureWriter} makes one. */
public record Fixture(Path folder) {
    /** The title of the pull request whose loop was left waiting for its first review. */
    public static final String WAITING = "Waits for a review";

    /** Stands for the service's address, which differs in each run. */
    static final String ADDRESS = "https://reviewloop.example";

    private static final Path RELEASED = Path.of("src/test/resources/released");

    public static Fixture named(String name) {
        return new Fixture(RELEASED.resolve(name));
    }

    public static List<Fixture> all() throws IOException {
        try (Stream<Path> entries = Files.list(RELEASED)) {
            return entries.filter(Files::isDirectory).sorted().map(Fixture::new).toList();
        }
    }

    /** As {@code reviewloop backup} writes it. */
    public Path database() {
        return folder.resolve("database.txt");
    }

    public Path openApi() {
        return folder.resolve("openapi.json");
    }

    /** What the API answered about that database, by path. */
    public Path answers() {
        return folder.resolve("answers.json");
    }

    /** By table. */
    public static Map<String, Long> rowsIn(String backup) {
        return Pattern.compile("(?msd)^COPY (\\S+) [^\\n]*\\n(.*?)^\\\\\\.$")
                .matcher(backup)
                .results()
                .collect(Collectors.toMap(
                        table -> table.group(1), table -> table.group(2).lines().count()));
    }

    /** An answer as a fixture keeps it. */
    public static JsonNode answer(ServiceClient api, String path) {
        ServiceClient.Answer answer = api.get(path);
        assertThat(answer.status()).as("%s: %s", path, answer.text()).isEqualTo(200);
        return JsonMapper.shared().readTree(answer.text().replace(api.url(), ADDRESS));
    }

    @Override
    public String toString() {
        return folder.getFileName().toString();
    }
}

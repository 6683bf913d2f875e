package io.reviewloop.workspace.diffcheck;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.Decision;
import io.reviewloop.workspace.TreeDiff;
import io.reviewloop.workspace.TreeDiff.Entry;
import io.reviewloop.workspace.TreeDiff.Kind;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiffCheckTest {
    private static final String SERVICE_SECRET = "the-services-own-token";
    /** Built at run time, so that secret scanners do not report this file. */
    private static final String RANDOM = "A2b3C4d5E6".repeat(9);

    private static Optional<Decision> check(TreeDiff diff) {
        return new DiffCheck(() -> List.of(SERVICE_SECRET)).objectionTo(diff, RepositorySettings.DEFAULTS);
    }

    private static Optional<Decision> check(List<Entry> entries) {
        return check(new TreeDiff(entries, 100, Map.of(), Map.of()));
    }

    private static Entry adding(String path, String text) {
        return new Entry(path, Kind.FILE, Kind.FILE, text.lines().toList(), List.of());
    }

    static Stream<String> secrets() {
        return Stream.of(
                SERVICE_SECRET,
                Base64.getEncoder().encodeToString(SERVICE_SECRET.getBytes(UTF_8)),
                String.join("\0", SERVICE_SECRET.split("", -1)),
                "ghp_" + RANDOM,
                "github_pat_" + RANDOM,
                "ghs_123456_eyJhbGciOi.eyJpc3-Mi_Oi." + RANDOM,
                "glpat-" + RANDOM,
                "AKIA" + "B2C3".repeat(4),
                "AIza" + RANDOM,
                "xoxb-1" + RANDOM,
                "sk_live_" + RANDOM,
                "sk-ant-" + RANDOM,
                "npm_" + RANDOM,
                "-----BEGIN RSA PRIVATE" + " KEY-----\n" + RANDOM,
                "-----BEGIN PRIVATE" + " KEY-----\\n" + RANDOM);
    }

    @ParameterizedTest
    @MethodSource("secrets")
    void aSecretIsStoppedAndNeverQuoted(String secret) {
        Decision decision =
                check(List.of(adding("src/a.py", "key = \"" + secret + "\""))).orElseThrow();

        assertThat(decision.rule()).isEqualTo("rail.secret");
        assertThat(decision.rationale()).contains("src/a.py").doesNotContain(secret.substring(secret.length() - 10));
    }

    @Test
    void aSecretInAFileNameIsNeverQuoted() {
        assertThat(check(List.of(adding(".github/workflows/" + SERVICE_SECRET, "a")))
                        .orElseThrow()
                        .rationale())
                .contains("a file's name")
                .doesNotContain(SERVICE_SECRET);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "token = os.environ['GITHUB_TOKEN']",
                "ghp_xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
                "AKIAIOSFODNN7EXAMPLE",
                "pem.startsWith(\"-----BEGIN PRIVATE KEY-----\")",
                "class=\"task-list-item-with-a-very-long-name-that-goes-on-and-on\"",
                "sha256 = 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08"
            })
    void textThatOnlyMentionsSecretsPasses(String line) {
        assertThat(check(List.of(adding("a", line)))).isEmpty();
    }

    @Test
    void aFixtureThatIsOnlyMovedPasses() {
        assertThat(check(List.of(
                        new Entry("a", Kind.FILE, Kind.FILE, List.of("  ghp_" + RANDOM), List.of("ghp_" + RANDOM)))))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                               | a>b                 |
                               | d/a>../b d/c>a      |
                               | a>/etc/hosts        | a
                               | a>C:\\Users         | a
                               | d/a>../../b         | d/a
                               | a>.git/config       | a
                               | a>b b>a             | a, b
            d/up>..            | d/up>.. a>d/up/..   | a
            d/up>..            | d/up>.. a>D/UP/..   | a
            a>d/up/.. d/up>e   | a>d/up/.. d/up>..   | a
            old>/usr           | old>/usr a>b        |
            old>/usr           | old>/usr a>old/bin  | a
            old>/usr           | old>/etc            | old
            """)
    void linksAreFollowedToTheirEnd(String before, String after, String leaving) {
        Optional<Decision> objection = check(new TreeDiff(List.of(), 100, links(before), links(after)));

        assertThat(objection.map(Decision::rationale))
                .isEqualTo(Optional.ofNullable(leaving)
                        .map(
                                "The fix makes %s a symbolic link that leaves the worktree, so it was thrown away."
                                        ::formatted));
    }

    private static Map<String, String> links(String list) {
        return list == null
                ? Map.of()
                : Stream.of(list.split(" +", -1))
                        .map(link -> link.split(">", 2))
                        .collect(Collectors.toMap(link -> link[0], link -> link[1]));
    }

    @ParameterizedTest
    @CsvSource({
        ".github, ABSENT, LINK, rail.protected-path",
        ".github/workflows/ci.yml, FILE, ABSENT, rail.protected-path",
        ".github/reviewloop.yml, FILE, FILE, rail.protected-path",
        "vendor, SUBMODULE, SUBMODULE, rail.submodule",
        "vendor, SUBMODULE, ABSENT, rail.submodule",
        ".gitmodules, FILE, FILE, rail.submodule"
    })
    void protectedPathsAndSubmodulesMayNotChange(String path, Kind before, Kind after, String ruleId) {
        assertThat(check(List.of(new Entry(path, before, after, List.of(), List.of())))
                        .map(Decision::rule))
                .contains(ruleId);
    }

    @ParameterizedTest
    @CsvSource({
        "50, 40, 1048576,",
        "51, 1, 100, rail.oversized",
        "1, 2001, 100, rail.oversized",
        "1, 1, 1048577, rail.oversized"
    })
    void aChangeIsLimitedInFilesLinesAndBytes(int files, int linesEach, long bytes, String ruleId) {
        List<Entry> entries = IntStream.range(0, files)
                .mapToObj(file -> adding("file" + file, "line\n".repeat(linesEach)))
                .toList();

        assertThat(check(new TreeDiff(entries, bytes, Map.of(), Map.of())).map(Decision::rule))
                .isEqualTo(Optional.ofNullable(ruleId));
    }
}

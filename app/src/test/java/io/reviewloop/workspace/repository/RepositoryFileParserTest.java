package io.reviewloop.workspace.repository;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.BundledResources;
import io.reviewloop.review.Effort;
import io.reviewloop.workspace.build.ShellCommand;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class RepositoryFileParserTest {
    private static final String PLAIN = "verify:\n  - make café\nhuman-threads: silent\n";

    private static RepositorySettings parse(byte[] content) {
        return RepositoryFileParser.parse("reviewloop.yml", content);
    }

    private static RepositorySettings parse(String content) {
        return parse(content.getBytes(UTF_8));
    }

    static Stream<byte[]> sameFile() {
        return Stream.concat(
                Stream.of(
                                PLAIN,
                                "\uFEFF" + PLAIN,
                                PLAIN.replace("\n", "\r\n"),
                                PLAIN.strip(),
                                "---\n# Ours\n" + PLAIN + "format:\n",
                                "verify: make café\nhuman-threads: SILENT\n",
                                "verify: |\r\n  make café\r\nhuman-threads: 'silent'\r\n")
                        .map(text -> text.getBytes(UTF_8)),
                Stream.of(("\uFEFF" + PLAIN).getBytes(StandardCharsets.UTF_16LE)));
    }

    @ParameterizedTest
    @MethodSource("sameFile")
    void isReadTheSameHoweverItWasSaved(byte[] content) {
        assertThat(parse(content))
                .extracting(RepositorySettings::verify, RepositorySettings::format, RepositorySettings::humanThreads)
                .containsExactly(List.of("make café"), List.of(), RepositorySettings.HumanThreads.SILENT);
    }

    @ParameterizedTest
    @CsvSource({"false, OFF", "No, OFF", "off, OFF", "true, ON"})
    void theMergeGuardTakesYamlsTruthValues(String value, RepositorySettings.MergeGuard expected) {
        assertThat(parse("merge-guard: " + value).mergeGuard()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"web/app, web/app", "./web/app/, web/app", "web\\app, web/app", "., ''"})
    void aCommandCoversItsFolderHoweverThatIsWritten(String written, String folder) {
        ShellCommand command = parse("verify: {run: make, working-directory: %s}".formatted(written))
                .commands()
                .verify()
                .get(0);

        assertThat(command.workingDirectory()).isEqualTo(folder);
        assertThat(command.coverage().includes("web/app/a.js")).isTrue();
        assertThat(command.coverage().includes("api/web/app/a.go")).isEqualTo(folder.isEmpty());
    }

    @Test
    void anEmptyFileMeansTheDefaults() {
        assertThat(parse("# nothing yet\n")).isEqualTo(RepositorySettings.DEFAULTS);
    }

    @Test
    void theExampleSetsEveryKey() {
        RepositorySettings example = parse(BundledResources.read("config/reviewloop.example.yml"));

        assertThat(List.of(
                        example.verify(),
                        example.format(),
                        example.protectedPaths(),
                        example.rubric(),
                        example.templates().keySet()))
                .noneMatch(Collection::isEmpty);
        assertThat(example.effort()).isEqualTo(Effort.BALANCED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            verfiy: make                               | line 1: `verfiy` is not a known key. Did you mean `verify`?
            max-rounds: 100                            | `max-rounds` is not a known key. Use one of verify, format
            verify: a\\nverify: b                      | line 2: `verify` is set twice
            verify:\\n\\t- make                        | line 2: this is not valid YAML
            verify:\\n  - echo a: b                    | line 2: each item of `verify` must be some text
            verify:\\n  - ! grep TODO *.c              | starts with `!`
            verify: {working-directory: web}           | this entry has no `run`
            verify: {run: a, working_directory: web}   | Did you mean `working-directory`?
            verify: {run: a, working-directory: ../b}  | one folder inside the repository
            verify: {run: a, paths: "!docs"}           | no `!`, braces or commas
            unverified: no                             | Use one of [push, hold]
            verify: ""                                 | `verify` must be some text
            - make                                     | the file must be lines of `key: value`
            verify: a\\n---\\nverify: b                | not valid YAML
            human-threads: yes                         | Use one of [escalate, silent, triage]
            protected-paths: "*.{a,b}"                 | no `!`, braces or commas
            rubric: Be nice                            | `rubric` must be lines of `key: value`, with keys from id, when
            rubric: {id: fix.x}                        | needs both `id` and `when`
            rubric: {id: billing, when: x}             | "billing" is not a rule id
            rubric: {id: fix.defect, when: x}          | there is a rule fix.defect already
            templates: {fixed: x}                      | Did you mean `fix`?
            templates: {fix: "{{sumary}}"}             | sumary
            templates: {fix: "{{summary.class}}"}      | the template `fix` cannot be used
            templates: {fix: "{{> other}}"}            | the template `fix` cannot be used
            templates: {fix: "{{#log}} open"}          | the template `fix` cannot be used
            """)
    void aFaultIsNamed(String content, String message) {
        assertThatThrownBy(() -> parse(content.translateEscapes()))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("reviewloop.yml")
                .hasMessageContaining(message);
    }

    @Test
    void anotherEncodingIsRefusedRatherThanMisread() {
        assertThatThrownBy(() -> parse(PLAIN.getBytes(ISO_8859_1))).hasMessageContaining("not UTF-8");
    }

    @Test
    void aRepositoryKeepsItsOwnWordingOfARuleThatIsNowBuiltIn() {
        assertThat(Rubric.of(parse("rubric: {id: decline.out-of-scope, when: Not ours.}")))
                .filteredOn(rule -> rule.id().equals("decline.out-of-scope"))
                .extracting(rule -> rule.when())
                .containsExactly("Not ours.");
    }
}

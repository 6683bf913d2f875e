package io.reviewloop.platform.settings;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsFileTest {
    private static final String URL = "reviewloop.worker.model.base-url";

    @TempDir
    Path folder;

    private SettingsFile read(String text) throws IOException {
        return SettingsFile.read(Files.writeString(folder.resolve(SettingsFile.NAME), text));
    }

    @Test
    void aChangeKeepsOtherSettingsAndComments() throws IOException {
        SettingsFile changed = read("""
                # Ours
                reviewloop:
                  max-rounds: 5 # enough
                  worker:
                    # Agreed in May
                    kind: codex # for now
                    model:
                      price: {input: 1, output: 2}
                """)
                .with("reviewloop.worker.kind", "model")
                .without("reviewloop.worker.model.price")
                .with(URL, "http://x:1/v1");

        assertThat(changed.text()).isEqualTo("""
                # Ours
                reviewloop:
                  max-rounds: 5 # enough
                  worker:
                    # Agreed in May
                    kind: model # for now
                    model.base-url: http://x:1/v1
                """);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "# Only a comment",
                "---\n",
                "reviewloop.worker.model.base-url: old",
                "reviewloop.worker:\r\n  model.baseUrl: old\r\n",
                "\uFEFFreviewloop: {worker: {model: {base_url: old}}}",
                "---\nreviewloop.worker.model:\n    base-url: 'old'\n...\n",
                "reviewloop:\n  worker:\n"
            })
    void aSettingIsReplacedHoweverItIsWritten(String text) throws IOException {
        SettingsFile changed = read(read(text).with(URL, "new: #1").text());

        assertThat(changed.get(URL)).contains("new: #1");
        assertThat(changed.text()).doesNotContain("old");
        assertThat(changed.without(URL).has("reviewloop")).isFalse();
    }

    @Test
    void aFileFromPowerShellIsRead() throws IOException {
        Path file = Files.writeString(folder.resolve(SettingsFile.NAME), URL + ": café", UTF_16);

        assertThat(SettingsFile.read(file).get(URL)).contains("café");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            reviewloop.worker.kind=model     | holds no settings
            - model                          | holds no settings
            a: [                             | not valid YAML at line
            a: 1\\na: 2                      | duplicate key
            a: 1\\n---\\nb: 2                | several YAML documents
            a: café                          | not in UTF-8
            reviewloop.data-dir: /elsewhere  | set REVIEWLOOP_DATA_DIR
            """)
    void anUnusableFileIsNamedWithItsFault(String text, String message) throws IOException {
        Path file = Files.writeString(folder.resolve(SettingsFile.NAME), text.replace("\\n", "\n"), ISO_8859_1);

        assertThatThrownBy(() -> SettingsFile.read(file)).hasMessageContainingAll(file.toString(), message);
    }

    @Test
    void theFileOverridesOnlyTheDefaultsAndIsHiddenFromBuilds() throws IOException {
        read("reviewloop: {max-rounds: 5, quiet-period: 9m}");
        List<String> arguments = List.of("--reviewloop.data-dir=" + folder, "--reviewloop.max-rounds=7");

        var environment = SettingSources.loadEnvironment(arguments);

        assertThat(environment.getProperty("reviewloop.max-rounds")).isEqualTo("7");
        assertThat(environment.getProperty("reviewloop.quiet-period")).isEqualTo("9m");
        assertThat(SettingSources.files(environment)).contains(folder.resolve(SettingsFile.NAME));
        assertThat(SettingSources.findOverridden(arguments))
                .singleElement()
                .asString()
                .contains("reviewloop.max-rounds");
    }
}

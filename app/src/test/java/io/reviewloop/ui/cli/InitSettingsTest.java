package io.reviewloop.ui.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.ApplicationBackend;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.settings.SettingsFile;
import io.reviewloop.ui.doctor.DoctorRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests what {@code init} saves. The checks are left out, so that no model is called. */
class InitSettingsTest {
    @TempDir
    Path folder;

    private final StringWriter output = new StringWriter();

    private int init(boolean interactive, String input, String arguments) {
        var backend = new ApplicationBackend() {
            @Override
            public Optional<Path> runChecks(
                    List<String> settings, DoctorRequest request, Path scratch, Consumer<DoctorResult> report) {
                return Optional.empty();
            }
        };
        var process = new ProcessContext(
                Map.of("HOME", folder.toString(), "OPENAI_API_KEY", "in-the-environment"),
                folder,
                new BufferedReader(new StringReader(input)),
                new PrintWriter(output),
                new PrintWriter(output),
                interactive);
        return new ReviewLoopCommand(backend, process)
                .execute("init --reviewloop.data-dir=%s %s"
                        .formatted(folder, arguments)
                        .strip()
                        .split(" +"));
    }

    /** Any program will do in place of the CLIs, which are not run. */
    private Path file(String workerSettings) throws IOException {
        return Files.writeString(
                folder.resolve(SettingsFile.NAME),
                "reviewloop.worker: {copilot.program: git, claude-code.program: git, codex.program: git, %s}"
                        .formatted(workerSettings));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            ''                                              | --model gpt                               | model.name=gpt     | model.api-key
            ''                                              | --model m --base-url http://localhost:1   | model.api-key=no-key-needed | env
            ''                                              | --model gpt --credential input            | model.api-key=piped | env
            ''                                              | --worker codex                            | kind=codex         | env
            env: [A=1, OPENAI_API_KEY=old]                  | --worker codex --credential login         | env=A=1,OPENAI_API_KEY= | model
            ''                                              | --worker claude-code --credential input   | env=ANTHROPIC_API_KEY=piped | model
            ''                                              | --worker copilot-cli --model gpt          | copilot.model=gpt  | model
            kind: model, model.name: gpt, model.api-key: k  | ''                                        | model.api-key=k    | env
            model.name: gpt, model.api-key: k               | --model claude-x                          | kind=model         | model.api-key
            model: {name: a, api-key: k, price: {input: 1, output: 1}} | --model b                      | model.api-key=k    | model.price
            model: {name: a, base-url: 'http://localhost:1', api-key: k} | --model a --base-url provider | model.name=a      | model.api-key
            fallback: [codex, rules]                        | --worker codex                            | fallback=rules     | env
            fallback: [codex]                               | --worker rules                            | kind=rules         | fallback
            ''                                              | --worker codex --reviewloop.worker.slots=2 | slots=2           | env
            """)
    void optionsChooseTheWorkerAndItsCredential(String before, String arguments, String saved, String absent)
            throws IOException {
        Path file = file(before);

        assertThat(init(false, "piped\n", arguments)).as("%s", output).isZero();

        SettingsFile after = SettingsFile.read(file);
        String[] setting = saved.split("=", 2);
        assertThat(String.join(",", after.getList("reviewloop.worker." + setting[0])))
                .isEqualTo(setting[1]);
        assertThat(after.has("reviewloop.worker." + absent)).isFalse();
        assertThat(output.toString()).doesNotContain("piped");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', emptyValue = "", textBlock = """
            ''                                        | No worker was chosen
            --worker gemini                           | is not one of auto, rules
            --worker model                            | --model NAME
            --model m --base-url localhost            | reviewloop.worker.model.base-url
            --model m --credential login              | Choose from environment, input
            --model m --credential input              | The key is empty
            --worker codex --base-url http://localhost | Only the model worker
            --worker rules --model m                  | takes no --model
            --worker rules --reviewloop.max-round=1   | Did you mean reviewloop.max-rounds
            """)
    void aMistakeLeavesTheFileAsItWas(String arguments, String message) throws IOException {
        Path file = file("");
        String before = Files.readString(file);

        assertThat(init(false, "\n", arguments)).isNotZero();

        assertThat(output.toString()).contains(message);
        assertThat(file).hasContent(before);
    }

    @Test
    void aPersonIsAskedAgainAfterAWrongAnswerAndNothingIsSavedIfTheyLeave() {
        assertThat(init(true, "9\nmodel\n", "")).isOne();

        assertThat(output.toString()).contains("Type a number from 1 to 5", "The model's name", "The input ended");
        assertThat(folder.resolve(SettingsFile.NAME)).doesNotExist();
    }
}

package io.reviewloop.worker.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.WorkerSettings;
import java.io.IOException;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class ModelSettingsTest {
    /** Reads settings below {@code reviewloop.worker}, separated by spaces. */
    private static WorkerSettings read(String settings) throws IOException {
        return SettingsTest.read(Stream.of(settings.split(" +"))
                        .map(each -> "reviewloop.worker." + each)
                        .toArray(String[]::new))
                .worker();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind=auto                       | false
            model.provider=anthropic        | false
            model.name=m                    | true
            model.name=m command=sh         | true
            model.name=m kind=model         | true
            model.name=m kind=coding-agent  | true
            model.name=m kind=rules         | false
            """)
    void onlyANameSelectsTheModel(String settings, boolean usesModel) throws IOException {
        assertThat(read(settings).uses(WorkerSettings.Kind.MODEL)).isEqualTo(usesModel);
        assertThat(read(settings).uses(WorkerSettings.Kind.COMMAND)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            model.name=gpt-5.4                                            | https://api.openai.com/v1     | from-openai
            model.name=claude-sonnet-5                                    | https://api.anthropic.com/v1  | from-anthropic
            model.name=claude-sonnet-5 model.base-url=http://gw.test/v2/  | http://gw.test/v2             | from-openai
            model.base-url=http://localhost:11434 model.api-key=own       | http://localhost:11434/v1     | own
            model.provider=anthropic model.base-url=https://gw.test/a     | https://gw.test/a/v1          | from-anthropic
            model.provider=anthropic model.base-url=https://gw.test/v1    | https://gw.test/v1            | from-anthropic
            """)
    void theAddressAndTheKey(String settings, String url, String key) throws IOException {
        ModelSettings model = read(settings).model();

        assertThat(model.url()).isEqualTo(url);
        assertThat(model.keyFrom(Map.of("OPENAI_API_KEY", "from-openai\n", "ANTHROPIC_API_KEY", "from-anthropic")))
                .isEqualTo(key);
    }

    @Test
    void onlyYourOwnServerMayGoWithoutAKey() throws IOException {
        assertThat(read("model.base-url=http://localhost:8000").model().keyFrom(Map.of()))
                .isEmpty();
        ModelSettings model = read("model.name=claude-sonnet-5").model();
        assertThatThrownBy(() -> model.keyFrom(Map.of("OPENAI_API_KEY", "key")))
                .hasMessageContaining("Set ANTHROPIC_API_KEY");
        assertThatThrownBy(() -> model.keyFrom(Map.of("ANTHROPIC_API_KEY", "two\nlines")))
                .hasMessageContaining("unusual character")
                .hasMessageNotContaining("lines");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            kind=model                                    | model.name
            model.provider=gemini                         | one of [openai, anthropic]
            model.base-url=localhost:11434                | model.base-url
            model.base-url=https://me:pw@gw.test          | model.base-url
            model.max-tokens=0                            | model.max-tokens
            model.price.input=3                           | model.price
            model.fix.price.input=-1 model.fix.price.output=1 | model.fix.price
            """)
    void anInvalidSettingIsNamed(String settings, String message) {
        assertThatThrownBy(() -> read(settings)).isInstanceOf(Problem.class).hasMessageContaining(message);
    }

    @Test
    void aTaskWithItsOwnModelDoesNotGetTheGeneralPrice() throws IOException {
        ModelSettings model = read("model.name=large model.price.input=3 model.price.output=15 model.triage.name=small")
                .model();

        assertThat(model.modelFor(model.fix()))
                .isEqualTo(new ModelSettings.Model("large", new ModelSettings.Price(3.0, null, 15.0)));
        assertThat(model.modelFor(model.triage()))
                .isEqualTo(new ModelSettings.Model("small", new ModelSettings.Price(null, null, null)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # provider | usage | input | cached | output | dollars
            OPENAI    | {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 800}} | 200 | 800 | 100 | 0.003
            OPENAI    | {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": null, "cost": 0.5}      | 1000 | 0 | 100 | 0.5
            ANTHROPIC | {"input_tokens": 100, "output_tokens": 100, "cache_read_input_tokens": 1000, "cache_creation_input_tokens": 400} | 500 | 1000 | 100 | 0.0024
            OPENAI    | null | 1000 | 0 | 3 | 0.00203
            """)
    void usageIsPricedAndEstimatedIfItIsMissing(
            ModelSettings.Provider provider, String usage, long input, long cached, long output, double dollars) {
        var model = new ModelSettings.Model("m", new ModelSettings.Price(2.0, null, 10.0));

        assertThat(ResponseMetadata.read(JsonMapper.shared().readTree("{\"usage\":" + usage + "}"), 4000)
                        .toUsage(model, provider))
                .isEqualTo(new ModelSpend.Usage("m", input, cached, output, dollars));
    }
}

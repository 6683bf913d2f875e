package io.reviewloop.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class ReportedUsageParserTest {
    private static Optional<ModelSpend.Usage> parse(String usage) throws Worker.TaskFailedException {
        return ReportedUsageParser.parse(JsonMapper.shared().readTree("{\"usage\": %s}".formatted(usage)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"model": "m", "inputTokens": 5, "cachedInputTokens": 6, "outputTokens": 7, "dollars": 0.5} | m  | 5 | 6 | 7 | 0.5
            {"inputTokens": "5", "dollars": null}                                                       | '' | 5 | 0 | 0 |
            {"dollars": 0}                                                                              | '' | 0 | 0 | 0 | 0
            """)
    void everyMemberIsOptional(String usage, String model, long input, long cached, long output, Double dollars)
            throws Exception {
        assertThat(parse(usage)).contains(new ModelSpend.Usage(model, input, cached, output, dollars));
    }

    @ParameterizedTest
    @ValueSource(strings = {"null", "{}", "\"low\"", "{\"model\": \"m\"}"})
    void anAnswerWithNoAmountReportsNothing(String usage) throws Exception {
        assertThat(parse(usage)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "1e30", "1e999", "\"NaN\"", "\"$2\"", "\"\"", "true", "[1]"})
    void aWrongAmountIsRefused(String amount) {
        assertThatThrownBy(() -> parse("{\"dollars\": %s}".formatted(amount)))
                .hasMessageContaining("`usage.dollars` is not a number from 0 to 10000");
    }
}

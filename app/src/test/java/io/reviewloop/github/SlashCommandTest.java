package io.reviewloop.github;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SlashCommandTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "/reviewloop fix | FIX | ''",
                "'  /ReviewLoop STOP!' | STOP | ''",
                "'/reviewloop decline: not here,\r\nnor there ' | DECLINE | 'not here,\r\nnor there'",
                "/reviewloop fixes | UNKNOWN | ''",
                "/reviewloop stopé | UNKNOWN | ''",
                "/reviewloop | UNKNOWN | ''"
            })
    void aCommandIsAVerbAndWhateverFollows(String comment, SlashCommand.Verb verb, String text) {
        assertThat(SlashCommand.parse(comment)).contains(new SlashCommand.Parsed(verb, text));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "> /reviewloop stop",
                "`/reviewloop stop`",
                "Try\n/reviewloop stop",
                "/reviewloops stop",
                "/reviewloop/stop",
                "/reviewloop.yml is missing"
            })
    void aQuotedOrMentionedCommandIsNotACommand(String comment) {
        assertThat(SlashCommand.parse(comment)).isEmpty();
    }
}

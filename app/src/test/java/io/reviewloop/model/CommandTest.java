package io.reviewloop.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandTest {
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
    void aCommandIsAVerbAndWhateverFollows(String comment, Command.Verb verb, String text) {
        assertThat(Command.in(comment)).contains(new Command.Words(verb, text));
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
    void quotingOrMentioningOneGivesNone(String comment) {
        assertThat(Command.in(comment)).isEmpty();
    }
}

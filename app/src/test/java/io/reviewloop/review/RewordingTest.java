package io.reviewloop.review;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RewordingTest {
    static Stream<Arguments> corrections() {
        return Stream.of(
                Arguments.of("Adds 3 ports.", "3 ports", "$4 \\ ports", "Adds $4 \\ ports."),
                Arguments.of("One\r\ntwo.", "One\ntwo", "1\n2", "1\r\n2."),
                Arguments.of("Adds ports.", "ports", "ports and fares", "Adds ports and fares."),
                Arguments.of("Adds ports and fares.", "ports and fares", "ports", "Adds ports."),
                Arguments.of("Adds ports.", "", "And fares.", "Adds ports.\n\nAnd fares."),
                Arguments.of("", "", "Adds fares.", "Adds fares."));
    }

    @ParameterizedTest
    @MethodSource("corrections")
    void aCorrectionChangesOnlyItsPassageAndOnlyOnce(String before, String passage, String replacement, String after) {
        var rewording = new DescriptionEdit(passage, replacement, false);

        assertThat(rewording.applyTo(before)).contains(after);
        assertThat(rewording.applyTo(after)).contains(after);
    }

    @Test
    void aPassageThatIsMissingOrThereTwiceIsLeftAlone() {
        var rewording = new DescriptionEdit("ports", "berths", false);

        assertThat(rewording.applyTo("Adds fares.")).isEmpty();
        assertThat(rewording.applyTo("Adds ports, and sorts ports.")).isEmpty();
    }
}

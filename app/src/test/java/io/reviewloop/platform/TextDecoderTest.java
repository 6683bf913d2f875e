package io.reviewloop.platform;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextDecoderTest {
    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void aByteOrderMarkChoosesTheEncodingAndIsDropped(String encoding) throws IOException {
        assertThat(TextDecoder.decode("\uFEFFZoë\r\n".getBytes(encoding))).isEqualTo("Zoë\r\n");
    }

    @Test
    void anotherEncodingIsRejectedAndNotMisread() {
        assertThatThrownBy(() -> TextDecoder.decode("Zoë\n".getBytes(ISO_8859_1)))
                .isInstanceOf(CharacterCodingException.class);
    }
}

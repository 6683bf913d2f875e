package io.reviewloop.github.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ActionsJobLogReaderTest {
    @Test
    void aLogIsReadOnlyUpToItsCapEvenIfItIsOneLine() throws IOException {
        byte[] line = new byte[ActionsJobLogReader.MAX_BYTES + 1000];
        Arrays.fill(line, (byte) 'x');
        var download = new ByteArrayInputStream(line);

        assertThat(ActionsJobLogReader.upToLastError(download))
                .hasSizeLessThan(500)
                .contains("Only the first 16 MiB");
        assertThat(download.available()).isEqualTo(999);
    }
}

package io.reviewloop.workspace.build;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LogExcerptTest {
    private static final String NOISE = "ok 1 - reports an error\nwarning: failed to cache\n0 failed\n".repeat(200);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "not ok 7 - rounds\n  error: '1 == 2'", "src/a.c:3:1: error: expected ';'\n  int a",
                "  4:2  error  'a' is not defined  no-undef", "tool: cannot open the price list"
            })
    void keepsTheFailureItsCommandAndTheEnd(String failure) {
        String log = "$ setup\n" + NOISE + "$ check\n" + NOISE + failure + "\n" + NOISE + "# fail 1\nExit code 1.";

        assertThat(LogExcerpt.of(log, 600))
                .hasSizeLessThanOrEqualTo(600)
                .contains("$ check\n", failure, " lines omitted …")
                .endsWith("# fail 1\nExit code 1.");
    }

    @Test
    void prefersAFailureToTheStackTracesOfPassingTests() {
        String log = "Error: expected\n    at a (a.js:1)\n".repeat(500) + "not ok 2 - rounds\n" + NOISE;

        assertThat(LogExcerpt.of(log, 400)).contains("not ok 2 - rounds");
    }

    @Test
    void neverExceedsTheLimit() {
        String log = "error: " + "😀".repeat(50_000) + "\nExit code 1.";

        for (int limit = 0; limit < 300; limit += 7) {
            assertThat(LogExcerpt.of(log, limit)).hasSizeLessThanOrEqualTo(limit);
        }
        assertThat(LogExcerpt.of(log, 300)).startsWith("error: 😀").endsWith("😀…\nExit code 1.");
        assertThat(LogExcerpt.of(log, log.length())).isEqualTo(log);
    }
}

package io.reviewloop.ui.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitLogTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            $ lint¶error: only printed¶$ test¶ok 1 error case¶not ok 2 fares¶not ok 3¶Exit code 1. | not ok 2 fares
            $ test¶cannot open fares.csv¶Exit code 2.¶$ later¶FAIL other¶Exit code 1.              | cannot open fares.csv
            $ test¶FAIL is printed by the job that passed¶$ test¶0 errors¶Exit code 1.             | Exit code 1.
            $ test¶$ jest¶FAIL fares.js¶Exit code 1.                                               | FAIL fares.js
            $ test¶waiting¶Stopped after 1 minute, the time limit of a build.¶$ later¶Not run.     | Stopped after 1 minute, the time limit of a build.
            """)
    void aLogOpensAtTheFirstFailureOfTheFailedCommand(String lines, String failure) {
        String log = lines.replace('¶', '\n');

        var split = BuildLogPageController.SplitLog.of(log, "test");

        assertThat(split.failure()).isEqualTo(failure);
        assertThat(String.join("\n", split.before(), split.failure(), split.after())
                        .strip())
                .isEqualTo(log);
    }

    @Test
    void aLogThatWasRemovedHasNoFailureToShow() {
        assertThat(BuildLogPageController.SplitLog.of("(Removed.)", "test"))
                .isEqualTo(new BuildLogPageController.SplitLog("(Removed.)", null, ""));
    }
}

package io.reviewloop.loop.commit;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.Finding;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixCommitSubjectTest {
    private static String subject(String summary, String comment) {
        return FixCommitSubject.of(
                new Finding.Remark(Finding.Source.THREAD, "T", null, 1, "src/fare.py", 3, comment, "", "Copilot", ""),
                summary);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Counted the zones from zero. Added a test.  | Off by one.                   | Counted the zones from zero
            fix(api)!: round `a.b` up, e.g. for halves  | Off by one.                   | Round `a.b` up, e.g. for halves
            Applied the suggestion as written.          | [nitpick] This divides by 0.  | Fix fare.py: this divides by 0
            Done.                                       | README is stale.              | Fix fare.py: README is stale
            ''                                          | ```suggestion                 | Address a review comment on fare.py
            Fixed it.                                   | Drop abcd1234abcd1234abcd1234 | Address a review comment on fare.py
            Revert the rounding.                        | Off by one.                   | Fix fare.py: off by one
            fixup! Add fares                            | Off by one.                   | Fix fare.py: off by one
            Release-As: 9.0.0                           | Off by one.                   | Fix fare.py: off by one
            GH-12 is handled.                           | Off by one.                   | Fix fare.py: off by one
            Closed the stream in a finally block, so that a failed read no longer leaks it. | Leak. | Closed the stream in a finally block
            Made the fare table look every zone up by its number and not by its position. | Slow. | Made the fare table look every zone up by its number and not by…
            """)
    void theSubjectSaysWhatWasFixed(String summary, String comment, String expected) {
        assertThat(subject(summary, comment)).isEqualTo(expected);
    }

    @Test
    void aWithheldSummaryIsNoSubject() {
        String secret = "a-long-secret-of-the-service";
        String withheld = new DiffCheck(() -> List.of(secret)).withoutSecrets("Used " + secret);

        assertThat(subject(withheld, "Off by one.")).isEqualTo("Fix fare.py: off by one");
    }
}

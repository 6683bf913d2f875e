package io.reviewloop.rules;

import static io.reviewloop.rules.Earlier.answered;
import static io.reviewloop.rules.Earlier.hunk;
import static io.reviewloop.rules.Earlier.ledger;
import static io.reviewloop.rules.Earlier.pushed;
import static io.reviewloop.rules.Earlier.raised;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Ledger;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepeatsTest {
    private static final String NULL = "`fare` may be null here.";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `fare` may be null here. | Possible NullPointerException: `this.fare` is nullable.
            Consider renaming `tmp` to something more descriptive. | [nitpick] The name `tmp` is unclear.
            `reader` is never closed on line 12. | `reader` leaks, see line 19.
            The magic number 30 should be a constant. | 30 is hard-coded; use a constant.
            `sailings()` sorts by local departure time, so after midnight the first ferry of the morning is listed before the last one of the night. Sort by instant. | Ordering `sailings()` by local departure time lists the first morning ferry ahead of the last night ferry once midnight has passed; compare timestamps.
            """)
    void aRewordingIsRecognised(String earlier, String later) {
        assertThat(Gist.of(later).restates(Gist.of(earlier))).isTrue();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `fare` may be null here. | `fare` can overflow here.
            `fare` may be null here. | `route` may be null here.
            `user` may be null here. | `user.address` may be null here.
            user.address may be null here. | user.name may be null here.
            `order.lines()` may be null. | `order.lines().first()` may be null.
            The upper limit is inclusive. | The lower limit is inclusive.
            `reader` is never closed. | `reader` uses the platform's charset.
            `loadFares()` passes `fare_table` and `max_age` to `readRows()` in the wrong order. | `loadFares()` drops what `readRows()` returns for `fare_table` and `max_age`.
            """)
    void twoDefectsAreNeverMerged(String one, String other) {
        assertThat(Gist.of(one).restates(Gist.of(other))).isFalse();
        assertThat(Gist.of(other).restates(Gist.of(one))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "decline.style, a.txt, 30, DECLINE rail.repeat",
        "decline.style, a.txt, 31, new",
        "decline.style, a.txt, , DECLINE rail.repeat",
        "decline.style, b.txt, 10, new",
        "escalate.design, a.txt, 10, ESCALATE rail.repeat",
        "fix.defect, a.txt, 16, FIX rail.fix-failed",
        "fix.defect, a.txt, 17, new",
        "rail.fix-failed, a.txt, 10, ESCALATE rail.fix-failed"
    })
    void aRepeatNearItsPlaceFollowsTheEarlierDecision(String rule, String path, Integer line, String expected) {
        Ledger ledger = ledger(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), rule)), pushed(1));

        assertThat(Repeats.recall(raised(2, 2, path, line, NULL), ledger, (earlier, later) -> Optional.empty())
                        .map(known -> known.decision().action() + " "
                                + known.decision().rule())
                        .orElse("new"))
                .isEqualTo(expected);
    }

    @Test
    void itsPlaceIsFollowedThroughARenameAndInsertedLines() {
        Ledger ledger = ledger(2, List.of(answered(raised(1, 1, "a.txt", 10, NULL), "decline.style")));
        var move = new FileDiff("a.txt", "z.txt", "1", "2", List.of(hunk(1, "", "x\n".repeat(50))));

        assertThat(Repeats.recall(raised(2, 2, "z.txt", 60, NULL), ledger, (earlier, later) -> Optional.of(move)))
                .isPresent();
        assertThat(Repeats.recall(raised(2, 2, "z.txt", 10, NULL), ledger, (earlier, later) -> Optional.of(move)))
                .isEmpty();
    }
}

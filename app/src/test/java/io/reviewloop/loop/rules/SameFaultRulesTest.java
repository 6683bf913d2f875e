package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.FixDetails.OtherPlace;
import io.reviewloop.worker.ChangedLineListing;
import io.reviewloop.workspace.FileDiff;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SameFaultRulesTest {
    private static FileDiff.Hunk hunk(int line, int removed, int added) {
        return new FileDiff.Hunk(line, Collections.nCopies(removed, "old"), Collections.nCopies(added, "new"));
    }

    private static FileDiff file(String path, FileDiff.Hunk... hunks) {
        return new FileDiff(path, path, "1", "2", List.of(hunks));
    }

    /** The comment is on a:5. The pull request wrote a:1-30 and, after deleting five lines above it, b:45. */
    @ParameterizedTest
    @CsvSource({"a, 10, 2", "a, 21, 10", "b, 45, 0", "a, 5,", "a, 6,", "a, 15,", "a, 40,", "b, 50,", "c, 1,"})
    void aPlaceMustBeChangedByThePullRequestAndByTheFix(String path, int line, Integer growth) {
        List<OtherPlace> confirmed = SameFaultRules.confirm(
                List.of(new OtherPlace(path, line, 0), new OtherPlace(path, line, 0)),
                "a",
                5,
                List.of(file("a", hunk(1, 0, 30)), file("b", hunk(1, 5, 0), hunk(50, 1, 1))),
                List.of(
                        file("a", hunk(5, 1, 3), hunk(10, 1, 3), hunk(20, 0, 40), hunk(40, 1, 1)),
                        file("b", hunk(45, 1, 1), hunk(50, 1, 1)),
                        file("c", hunk(1, 1, 1))));

        assertThat(confirmed).isEqualTo(growth == null ? List.of() : List.of(new OtherPlace(path, line, growth)));
    }

    @Test
    void theFixerSeesItsOwnFileFirstAndOnlyTheRangesOfALargeOne() {
        String listing = ChangedLineListing.of(
                List.of(
                        file("a.md", hunk(1, 0, 1)),
                        file("large.py", hunk(1, 0, 9000), hunk(5, 1, 1)),
                        file("b.py", hunk(7, 1, 1))),
                Set.of("b.py"),
                List.of());

        assertThat(listing).startsWith("b.py\n7: new\n\na.md\n1: new\n").endsWith("large.py: 1-9000, 9005");
    }
}

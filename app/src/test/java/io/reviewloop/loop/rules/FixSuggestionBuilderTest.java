package io.reviewloop.loop.rules;

import static io.reviewloop.loop.rules.EarlierRoundFixtures.answered;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.diff;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.hunk;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.pushed;
import static io.reviewloop.loop.rules.EarlierRoundFixtures.raised;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileDiff;
import java.util.List;
import org.junit.jupiter.api.Test;

class FixSuggestionBuilderTest {
    private static final ReviewThread.Lines RANGE = new ReviewThread.Lines(5, 7);

    private static Decision.Offer offer(ReviewThread.Lines range, FileDiff... files) {
        Finding finding = answered(raised(1, 1, "a.txt", 7, "Mend it."), "fix.defect");
        return FixSuggestionBuilder.of(
                        new FindingDiff(finding, pushed(1), List.of(files)), range, List.of("five", "six", "seven"))
                .offer();
    }

    @Test
    void aFixWithinTheCommentedLinesIsASuggestionForAllOfThem() {
        assertThat(offer(RANGE, diff("a.txt", hunk(5, "five", "4.9\n5.1"), hunk(7, "seven", ""))))
                .isEqualTo(new Decision.Offer(true, "4.9\n5.1\nsix\n"));
        assertThat(offer(RANGE, diff("a.txt", hunk(8, "", "eight"))))
                .isEqualTo(new Decision.Offer(true, "five\nsix\nseven\neight\n"));
    }

    @Test
    void aFixBeyondTheCommentedLinesIsOfferedAsADiff() {
        FileDiff within = diff("a.txt", hunk(6, "six", "6"));

        assertThat(offer(RANGE, diff("a.txt", hunk(7, "seven\neight", "7"))))
                .isEqualTo(new Decision.Offer(false, "@@ a.txt, line 7 @@\n-seven\n-eight\n+7\n"));
        assertThat(offer(null, within).inPlace()).as("an outdated thread").isFalse();
        assertThat(offer(RANGE, within, diff("b.txt", hunk(1, "", "x"))).text()).contains("a.txt", "b.txt");
    }
}

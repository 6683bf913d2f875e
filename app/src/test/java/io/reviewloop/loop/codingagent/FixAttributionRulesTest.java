package io.reviewloop.loop.codingagent;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.testing.SampleData;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixAttributionRulesTest {
    /** In every case, the diff changes a.txt and b.txt. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"id": 7, "status": "COMPLETE", "summary": "Done."}                           | true  | COMPLETE | Done.
            {"id": "7", "status": "complete", "files": ["./b.txt"], "summary": "Done."}   | false | COMPLETE | Done.
            {"id": 7, "status": "PARTIAL", "summary": "Half."}                            | true  | PARTIAL  | Half.
            {"id": 7, "status": "COMPLETE", "files": ["c.txt"]}                           | false | BLOCKED  | its diff does not show
            {"id": 7, "status": "COMPLETE", "description": {"old": "a", "new": "b"}}      | false | COMPLETE | ''
            {"id": 7, "status": "COMPLETE", "description": "b"}                           | true  | BLOCKED  | `old` and `new`
            {"id": 7, "status": "PARTIAL"}                                                | false | BLOCKED  | its diff does not show
            {"id": 7, "status": "DECLINED", "summary": "It is checked above."}            | true  | DECLINED | checked above
            {"id": 8, "status": "COMPLETE", "files": ["a.txt"]}                           | true  | PARTIAL  | did not say whether
            {"id": 8, "status": "COMPLETE", "files": ["a.txt"]}                           | false | BLOCKED  | said nothing
            {"id": 7, "status": "COMPLETE"}, {"id": 7, "status": "BLOCKED"}               | true  | PARTIAL  | did not say whether
            {"id": 7, "status": ["COMPLETE"], "files": {"a": []}, "summary": {}}, null, 3 | true  | PARTIAL  | did not say whether
            {"id": 7, "status": "COMPLETE"                                                | true  | PARTIAL  | did not say whether
            """)
    void aFixIsCompleteOnlyWhereTheReportAndTheDiffAgree(
            String entries, boolean reached, FindingFixResult.Status status, String summary) {
        var evidence = new FixAttributionRules.Evidence(Set.of("a.txt", "b.txt"), reached ? Set.of(7L) : Set.of());

        FindingFixResult result =
                FixAttributionRules.resultFor(7, "\uFEFF{\"results\": [" + entries + "]}\r\n", evidence);

        assertThat(result.status()).isEqualTo(status);
        assertThat(result.summary()).contains(summary);
    }

    @ParameterizedTest
    @CsvSource({
        "20, 20, true",
        "20, 22, true",
        "20, 23, false",
        "1, 1, true",
        "40, 39, true",
        "99, 40, false",
        "0, 1, false"
    })
    void anEditCountsOnlyNearTheCommentsLines(int commented, int edited, boolean near) {
        String before = SampleData.numberedLines(40);
        String after = "A line that moves all others\n" + before.replace("line " + edited + "\n", "edited\n");

        assertThat(FixAttributionRules.changesNear(new ReviewThread.Lines(commented, commented), before, after))
                .isEqualTo(near);
    }
}

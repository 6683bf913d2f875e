package io.reviewloop.review.copilot;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.review.Reviewers;
import io.reviewloop.review.Severity;
import io.reviewloop.testing.SampleData;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SeverityParserTest {
    @ParameterizedTest
    @CsvSource({
        "14-c-several-missed-curly.md, HIGH LOW LOW",
        "20-e-several-missed.md, MEDIUM LOW",
        "31-c-vote-tagged-findings.md, HIGH MEDIUM HIGH",
        "32-synthetic-renamed-section.md, MEDIUM",
        "03-a-one-low-confidence.md, null"
    })
    void aFindingInABodyHasItsSeverity(String sample, String severities) {
        assertThat(Reviewers.DEFAULT.read(SampleData.reviewBody(sample)).bodyFindings())
                .extracting(finding -> String.valueOf(finding.severity()))
                .containsExactly(severities.split(" "));
    }

    @Test
    void theOverviewGivesTheSeverityOfEachThread() {
        assertThat(SeverityParser.ofThreads(SampleData.reviewBody("17-d-inline-and-one-missed.md")))
                .isEqualTo(Map.of("discussion_r7001105", Severity.HIGH, "discussion_r7001118", Severity.MEDIUM));
    }
}

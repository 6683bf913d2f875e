package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of Copilot's reviews, with what its body says. */
public record Review(
        String id,
        String url,
        @Nullable String commitOid,
        Instant submittedAt,
        @Nullable String effort,
        Report report) {
    public boolean isRound() {
        return !(report instanceof Report.Failure);
    }

    public List<Report.BodyFinding> bodyFindings() {
        return report.bodyFindings();
    }
}

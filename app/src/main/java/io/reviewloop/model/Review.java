package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of Copilot's reviews, with what its body says. */
public record Review(
        NodeId id,
        String url,
        @Nullable CommitId commitOid,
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

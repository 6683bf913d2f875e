package io.reviewloop.review;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of the reviewer's reviews, with its parsed body. */
public record Review(
        NodeId id,
        String url,
        @Nullable CommitId commitOid,
        Instant submittedAt,
        @Nullable String effort,
        ReviewReport report) {

    public boolean isRound() {
        return !(report instanceof ReviewReport.Failure);
    }

    public List<ReviewReport.BodyFinding> bodyFindings() {
        return report.bodyFindings();
    }
}

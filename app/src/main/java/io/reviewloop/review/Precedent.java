package io.reviewloop.review;

import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What a person with write access decided about a finding. The judge sees it in the repository's later pull requests.
 *
 * @param repositoryId null while GitHub's id of the repository is unknown
 * @param comment the finding's text
 * @param url where the finding is on GitHub
 * @param person empty if GitHub does not say who it was
 * @param reason the person's own words; empty if they gave none
 */
public record Precedent(
        long id,
        long loopId,
        long findingId,
        String repository,
        @Nullable NodeId repositoryId,
        Kind kind,
        String path,
        String comment,
        String url,
        String person,
        String reason,
        Instant createdAt) {
    public enum Kind {
        DECLINED("declined a similar finding"),
        /** The person reopened a thread that we declined, or overruled our decline. */
        REOPENED("did not accept ReviewLoop's decline of a similar finding"),
        REVERTED("reverted ReviewLoop's fix for a similar finding");

        private final String description;

        Kind(String description) {
            this.description = description;
        }

        /** Completes a sentence that starts with "A person". */
        public String description() {
            return description;
        }

        /** Whether the person took the finding's side. */
        public boolean upholdsFinding() {
            return this == REOPENED;
        }
    }

    /** What a decision keeps of the precedent that it relies on, since the precedent may be deleted. */
    public record Citation(long id, Kind kind, String url) {}

    public Citation citation() {
        return new Citation(id, kind, url);
    }
}

package io.reviewloop.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the body of a Copilot review says. */
public sealed interface Report {
    /** The findings that have no thread. */
    List<BodyFinding> bodyFindings();

    /**
     * A review in a known format.
     *
     * @param lead the sentence under the verdict, which may be the only place where a problem is named
     * @param inlineCount the number of inline findings that it states, if it states one
     * @param statedBodyFindings the number of body-only findings that it states, which can exceed those listed
     */
    record Read(
            Format format,
            @Nullable Verdict verdict,
            String lead,
            @Nullable Integer inlineCount,
            int statedBodyFindings,
            List<BodyFinding> bodyFindings)
            implements Report {}

    /** A notice that Copilot did not review. It arrives as a review, but is no round. */
    record Failure(Cause cause, String notice) implements Report {
        @Override
        public List<BodyFinding> bodyFindings() {
            return List.of();
        }
    }

    /** A body that proves nothing: empty, or in a format never seen. What findings can be made out still count. */
    record Unreadable(List<BodyFinding> bodyFindings) implements Report {}

    record BodyFinding(String path, @Nullable Integer line, String text) {}

    /** The layouts that Copilot has used, oldest first. docs/loop.md describes them. */
    enum Format {
        A,
        B,
        C,
        D,
        E;

        /** Whether the inline count includes threads that earlier reviews left open. */
        public boolean countsEarlierThreads() {
            return this != A && this != B;
        }
    }

    enum Verdict {
        APPROVE,
        CHANGES,
        CLOSER_LOOK
    }

    enum Cause {
        TRANSIENT,
        QUOTA,
        BILLING,
        INELIGIBLE,
        TOO_LARGE,
        NO_FILES,
        OTHER
    }
}

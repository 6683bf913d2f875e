package io.reviewloop.review;

import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The parsed body of a review. */
public sealed interface ReviewReport {
    /** The findings that have no thread. */
    List<BodyFinding> bodyFindings();

    /**
     * A review in a known format.
     *
     * @param countsEarlierThreads whether the inline count includes threads that earlier reviews left open
     * @param openingText the text under the verdict, which may be the only place where a problem is named
     * @param inlineCount the number of inline findings that the review states, if it states one
     * @param statedBodyFindings the number of body-only findings that the review states, which can exceed those listed
     * @param unknownParts the first line of each part that may hold a finding and could not be parsed
     * @param unreadFiles null if the review does not say that a file was skipped
     */
    record Parsed(
            boolean countsEarlierThreads,
            @Nullable Verdict verdict,
            String openingText,
            @Nullable Integer inlineCount,
            int statedBodyFindings,
            List<BodyFinding> bodyFindings,
            List<String> unknownParts,
            @Nullable UnreadFiles unreadFiles)
            implements ReviewReport {
        /** A review with no text to read, whose findings are all in its threads. */
        public static final Parsed EMPTY = new Parsed(false, null, "", null, 0, List.of(), List.of(), null);
    }

    /** A notice that the reviewer did not review. It arrives as a review, but does not count as a round. */
    record Failure(Cause cause, String notice) implements ReviewReport {
        @Override
        public List<BodyFinding> bodyFindings() {
            return List.of();
        }
    }

    /** An empty or unknown body, which cannot prove convergence. The findings that can be parsed still count. */
    record Unreadable(List<BodyFinding> bodyFindings) implements ReviewReport {}

    /**
     * A finding in the review's body.
     *
     * @param path empty if the finding names no file
     * @param voteTagged whether the finding comes from the overview, which also restates the findings that have a
     *     thread
     */
    record BodyFinding(
            String path,
            @Nullable Integer line,
            String text,
            boolean voteTagged,
            @Nullable Severity severity) {
        public BodyFinding(String path, @Nullable Integer line, String text, boolean voteTagged) {
            this(path, line, text, voteTagged, null);
        }

        public BodyFinding withSeverity(@Nullable Severity severity) {
            return new BodyFinding(path, line, text, voteTagged, severity);
        }
    }

    /**
     * The changed files that the reviewer did not read.
     *
     * @param changed how many files the pull request changes, if the review says so
     * @param paths the files that the review names, which may be fewer than {@code count}
     */
    record UnreadFiles(int count, @Nullable Integer changed, List<String> paths) {
        public String sentence(String reviewer) {
            String files = changed == null
                    ? TextFormat.count(count, "changed file")
                    : "%d of %s".formatted(count, TextFormat.count(changed, "changed file"));
            return paths.isEmpty()
                    ? "%s did not read %s, and does not say which.".formatted(reviewer, files)
                    : "%s did not read %s%s %s."
                            .formatted(
                                    reviewer,
                                    files,
                                    paths.size() < count ? ", including" : ":",
                                    TextFormat.list(paths));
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

package io.reviewloop.review;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Where one reviewer stands on one head. Only {@link Clean} and {@link Findings} say that it has read that head. */
public sealed interface ReviewerState {

    /** The name of a state in the API and the database. */
    enum Kind {
        NOT_ASKED,
        RUNNING,
        CLEAN,
        FINDINGS,
        LIMITED,
        SKIPPED,
        FAILED,
        UNKNOWN
    }

    /**
     * The review, comment or check that shows a state. {@code at} is when it was last written, by GitHub's clock. The
     * text of an edited comment may be as old as {@code createdAt}.
     */
    record Source(String url, Instant at, Instant createdAt) {
        public Source(String url, Instant at) {
            this(url, at, at);
        }
    }

    /** A state that the reviewer has reported. */
    sealed interface Reported extends ReviewerState {
        Source source();
    }

    Kind kind();

    /** Nothing shows that the reviewer has noticed the head. */
    record NotAsked() implements ReviewerState {
        @Override
        public Kind kind() {
            return Kind.NOT_ASKED;
        }
    }

    record Running() implements ReviewerState {
        @Override
        public Kind kind() {
            return Kind.RUNNING;
        }
    }

    /** The reviewer says, in a known format that names the head, that it found nothing. */
    record Clean(Source source) implements Reported {
        @Override
        public Kind kind() {
            return Kind.CLEAN;
        }
    }

    /** The reviewer has read the head and found something. The findings are in its threads and reviews. */
    record Findings(Source source) implements Reported {
        @Override
        public Kind kind() {
            return Kind.FINDINGS;
        }
    }

    /** The reviewer's quota is used up. {@code until} is null if the notice gives no time. */
    record Limited(Source source, @Nullable Instant until) implements Reported {
        @Override
        public Kind kind() {
            return Kind.LIMITED;
        }
    }

    /** The reviewer chose not to review, for example because it is paused or the diff is too large. */
    record Skipped(Source source, String notice) implements Reported {
        @Override
        public Kind kind() {
            return Kind.SKIPPED;
        }
    }

    /** The reviewer had an error, so another request may succeed. */
    record Failed(Source source, String notice) implements Reported {
        @Override
        public Kind kind() {
            return Kind.FAILED;
        }
    }

    /** The reviewer wrote something about the head in a format that ReviewLoop does not know. */
    record Unknown(Source source) implements Reported {
        @Override
        public Kind kind() {
            return Kind.UNKNOWN;
        }
    }
}

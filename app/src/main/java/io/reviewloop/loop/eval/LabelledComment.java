package io.reviewloop.loop.eval;

import io.reviewloop.review.Action;
import io.reviewloop.review.Attribution;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A review comment with its expected decision: one line of the file that {@code export} writes and {@code eval} reads.
 *
 * @param code the commented lines as a diff hunk; empty if they are not known
 * @param defect whether the comment claims a real defect; null if nobody has said
 * @param labelledBy null if the file does not say
 * @param decidedBy the worker and the model behind a judge's label, which only an export has
 */
public record LabelledComment(
        String id,
        String repo,
        String pullRequest,
        String title,
        String path,
        @Nullable Integer line,
        @Nullable Integer startLine,
        String author,
        String body,
        String code,
        Label label,
        @Nullable Boolean defect,
        @Nullable Labeller labelledBy,
        @Nullable Attribution decidedBy) {
    public enum Label {
        FIX,
        DECLINE,
        ESCALATE;

        public static Label of(Action action) {
            return valueOf(action.name());
        }

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public enum Labeller {
        PERSON,
        AGENT,
        JUDGE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}

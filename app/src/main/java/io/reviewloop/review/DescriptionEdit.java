package io.reviewloop.review;

import io.reviewloop.platform.messages.MarkdownSanitizer;
import java.util.Optional;

/**
 * A correction of the pull request's description. It replaces one passage, so that a person's concurrent edits
 * elsewhere are kept. If {@code passage} is empty, the replacement is appended.
 */
public record DescriptionEdit(String passage, String replacement, boolean applied) {
    /** Returns the corrected description, which may be unchanged. Empty unless the passage occurs exactly once. */
    public Optional<String> applyTo(String description) {
        // Browsers send CRLF line endings, but a model quotes the text with LF.
        String end = description.contains("\r\n") ? "\r\n" : "\n";
        String from = passage.replaceAll("\r?\n", end);
        String to = replacement.replaceAll("\r?\n", end);
        boolean done = description.contains(to) && (to.contains(from) || !description.contains(from));
        if (done && !to.isEmpty()) {
            return Optional.of(description);
        }
        if (from.isEmpty()) {
            return Optional.of((description + end + end + to).strip());
        }
        int at = description.indexOf(from);
        return at >= 0 && at == description.lastIndexOf(from)
                ? Optional.of(description.replace(from, to))
                : Optional.empty();
    }

    public DescriptionEdit asApplied() {
        return new DescriptionEdit(passage, replacement, true);
    }

    /**
     * This correction, with nothing added that GitHub would act on. Empty if it changes nothing, or would form such
     * markup with the surrounding words, as "#4" does after "Fixes".
     */
    public Optional<DescriptionEdit> sanitizedFor(String description) {
        var sanitized = new DescriptionEdit(passage, MarkdownSanitizer.replacement(passage, replacement), false);
        return sanitized
                .applyTo(description)
                .filter(after -> !after.equals(description) && !MarkdownSanitizer.addsActiveMarkup(description, after))
                .map(after -> sanitized);
    }
}

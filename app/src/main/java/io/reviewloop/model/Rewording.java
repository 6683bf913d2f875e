package io.reviewloop.model;

import java.util.Optional;

/**
 * A correction of the pull request's description. It names a passage rather than the whole, so that whatever a person
 * writes elsewhere in the meantime stays.
 *
 * @param passage empty to add to the end
 */
public record Rewording(String passage, String replacement, boolean applied) {
    /** The corrected description, which may be just as it was. Empty unless the passage is there, and only once. */
    public Optional<String> applyTo(String description) {
        // The browser sends CRLF, and a model quotes LF.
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

    public Rewording asApplied() {
        return new Rewording(passage, replacement, true);
    }
}

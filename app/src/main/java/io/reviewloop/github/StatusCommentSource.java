package io.reviewloop.github;

import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The status comment as GitHub has it, and who wrote that.
 *
 * @param editedBy the account that last edited the comment, unless that is its author. Anyone with write access can
 * @param duplicates the status comments that runs added at the same moment as this one, by the holder of their lease
 */
public record StatusCommentSource(
        String body, Instant updatedAt, @Nullable String editedBy, Map<NodeId, String> duplicates) {
    public static final StatusCommentSource UNKNOWN = new StatusCommentSource("", Instant.EPOCH, null, Map.of());

    /** Returns an empty text if somebody else has edited the comment. */
    public String trustedBody() {
        return editedBy == null ? body : "";
    }

    public boolean isSameVersionAs(StatusCommentSource other) {
        return body.equals(other.body) && updatedAt.equals(other.updatedAt);
    }

    public StatusTrailer trailer() {
        return StatusTrailer.of(trustedBody());
    }
}

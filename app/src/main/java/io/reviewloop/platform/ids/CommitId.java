package io.reviewloop.platform.ids;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Objects;

/** The object id of a git commit. */
public record CommitId(@JsonValue String value) implements TreeIsh {
    private static final int ABBREVIATED_LENGTH = 7;

    /** Stands for a commit that does not exist yet, in the preview of a comment. */
    public static final CommitId PLACEHOLDER = new CommitId("(the new commit)");

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public CommitId {
        Objects.requireNonNull(value);
    }

    public String abbreviated() {
        return equals(PLACEHOLDER) ? value : value.substring(0, Math.min(ABBREVIATED_LENGTH, value.length()));
    }

    /** A name that git resolves to the first parent. It is not equal to the parent's own id, so pass it only to git. */
    public CommitId parent() {
        return new CommitId(value + "^");
    }

    @Override
    public String toString() {
        return value;
    }
}

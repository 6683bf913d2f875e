package io.reviewloop.platform.ids;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Objects;

/** The object id of a git tree. */
public record TreeId(@JsonValue String value) implements TreeIsh {
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public TreeId {
        Objects.requireNonNull(value);
    }

    @Override
    public String toString() {
        return value;
    }
}

package io.reviewloop.loop;

import org.jspecify.annotations.Nullable;

/** Selects the loops of a list. {@code mine} selects the pull requests that the reader opened. */
public record LoopFilter(
        String text, @Nullable LoopState state, @Nullable Attention attention, boolean mine) {

    public enum Attention {
        NEEDS_YOU,
        /** The loop would need a person, had nobody dismissed it. */
        DISMISSED
    }

    public boolean isEmpty() {
        return text.isBlank() && state == null && attention == null && !mine;
    }
}

package io.reviewloop.loop;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A message to a channel. Its id is the same on every retry, and {@code loop} is null only in a test message. */
public record Notification(UUID id, String type, @Nullable LoopView loop) {
    /** The type of a test message. It is not a {@link Type}, since no loop sends it and no route can select it. */
    public static final String TEST = "test";

    public enum Type {
        CONVERGED("loop.converged"),
        SHIPPED("loop.shipped"),
        HANDED_OFF("loop.handed_off"),
        BLOCKED("loop.blocked"),
        AWAITING_APPROVAL("loop.awaiting_approval"),
        CALL_HELD("guard.held"),
        ESCALATED("findings.escalated");

        private final String wireName;

        Type(String wireName) {
            this.wireName = wireName;
        }

        public String wireName() {
            return wireName;
        }
    }
}

package io.reviewloop.model;

import java.util.UUID;

/** What a channel is sent. The id stays the same on every retry. */
public record Notification(UUID id, String type, LoopView loop) {
    public enum Type {
        CONVERGED("loop.converged"),
        HANDED_OFF("loop.handed_off"),
        BLOCKED("loop.blocked"),
        AWAITING_APPROVAL("loop.awaiting_approval"),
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

package io.reviewloop.model;

import java.time.Instant;
import java.util.List;

/**
 * The verdict of the gate.
 *
 * @param overruled whether a person resumed the loop after it, which counts as their CONTINUE
 */
public record Recap(
        int round,
        Verdict verdict,
        String rationale,
        List<Integer> revertRounds,
        List<Signal> signals,
        boolean overruled,
        Instant createdAt) {
    public enum Verdict {
        CONTINUE,
        REVERT_AND_SHIP,
        HAND_OFF
    }

    /** A sign of drift, and the figures behind it. */
    public record Signal(String name, boolean fired, String evidence) {}

    /** A judge's answer. */
    public record Advice(Verdict verdict, List<Integer> revertRounds, String rationale) {}

    public boolean letsLoopGoOn() {
        return verdict == Verdict.CONTINUE || overruled;
    }
}

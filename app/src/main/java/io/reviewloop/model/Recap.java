package io.reviewloop.model;

import java.time.Instant;
import java.util.List;

/**
 * The verdict of the gate.
 *
 * @param verdict the one in force: a person's, if they gave one or resumed the loop
 * @param byPerson whether it is a person's
 */
public record Recap(
        int round,
        Verdict verdict,
        boolean byPerson,
        Verdict judgeVerdict,
        String rationale,
        List<Integer> revertRounds,
        List<Signal> signals,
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
        return verdict == Verdict.CONTINUE;
    }
}

package io.reviewloop.worker;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.review.Attribution;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a periodic check of whether the loop's work still fits the pull request.
 *
 * @param verdict the effective verdict: a person's or an agent's if they gave one or resumed the loop, and otherwise
 *     the judge's
 * @param byPerson whether a person gave the verdict
 * @param byAgent whether an agent gave the verdict over MCP
 * @param shipped whether the recap's revert was carried out, and the loop has been restarted since
 * @param judgedBy null for a recap of an earlier release
 */
public record Recap(
        int round,
        Verdict verdict,
        boolean byPerson,
        boolean byAgent,
        Verdict judgeVerdict,
        String rationale,
        List<Integer> revertRounds,
        List<Signal> signals,
        boolean shipped,
        Instant createdAt,
        @Nullable Attribution judgedBy) {
    /** Creates a recap on which no agent has given a verdict, and whose judge is not named yet. */
    public Recap(
            int round,
            Verdict verdict,
            boolean byPerson,
            Verdict judgeVerdict,
            String rationale,
            List<Integer> revertRounds,
            List<Signal> signals,
            boolean shipped,
            Instant createdAt) {
        this(round, verdict, byPerson, false, judgeVerdict, rationale, revertRounds, signals, shipped, createdAt, null);
    }

    public enum Verdict {
        CONTINUE,
        REVERT_AND_SHIP,
        HAND_OFF
    }

    /** A sign of drift, with the figures behind it and the rounds that it points at. */
    public record Signal(String name, boolean fired, String evidence, List<Integer> rounds) {
        public static final String OWN_PULL_REQUEST = "own-pull-request";

        /** A stored signal may lack its rounds. */
        public Signal {
            rounds = requireNonNullElse(rounds, List.of());
        }
    }

    /** A judge's answer. */
    public record Advice(Verdict verdict, List<Integer> revertRounds, String rationale) {}

    /** Whether the effective verdict is a person's or an agent's rather than the judge's. */
    public boolean wasOverruled() {
        return byPerson || byAgent;
    }

    public boolean letsLoopGoOn() {
        return verdict == Verdict.CONTINUE || shipped;
    }

    /** The rounds whose commits deserve a pull request of their own. */
    public List<Integer> roundsToSplitOff() {
        return signals.stream()
                .filter(signal -> signal.fired() && signal.name().equals(Signal.OWN_PULL_REQUEST))
                .flatMap(signal -> signal.rounds().stream())
                .toList();
    }

    public Recap with(Verdict verdict, boolean byPerson, boolean byAgent, List<Integer> revertRounds, boolean shipped) {
        return new Recap(
                round,
                verdict,
                byPerson,
                byAgent,
                judgeVerdict,
                rationale,
                revertRounds,
                signals,
                shipped,
                createdAt,
                judgedBy);
    }

    public Recap withJudgedBy(@Nullable Attribution judgedBy) {
        return new Recap(
                round,
                verdict,
                byPerson,
                byAgent,
                judgeVerdict,
                rationale,
                revertRounds,
                signals,
                shipped,
                createdAt,
                judgedBy);
    }
}

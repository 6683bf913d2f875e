package io.reviewloop.model;

import java.time.Duration;
import java.util.List;

/** What config/guard.yml says. */
public record GuardPolicy(
        List<Rule> rules, List<String> protectedBranches, List<String> readOnlyTools, Tolerance tolerance) {
    /** The rule that a refusal under quarantine cites. */
    public static final String QUARANTINE = "quarantine";

    public enum Effect {
        DENY,
        HOLD
    }

    public enum Hazard {
        FORCE_PUSH,
        PROTECTED_PUSH,
        OUTSIDE_WRITE
    }

    /** It applies if any of its hazards, commands, tools or paths does. {@code except} takes paths out of it. */
    public record Rule(
            String id,
            Effect effect,
            String reason,
            List<Hazard> detects,
            List<String> commands,
            List<String> tools,
            List<String> paths,
            List<String> except) {}

    /** How many denials set a quarantine; 0 for never. */
    public record Tolerance(int repositoryAfter, int workerAfter, Duration within) {}
}

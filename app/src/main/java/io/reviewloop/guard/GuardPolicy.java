package io.reviewloop.guard;

import java.time.Duration;
import java.util.List;

/** The guard's policy, as read from config/guard.yml. */
public record GuardPolicy(
        List<Rule> rules, List<String> protectedBranches, List<String> readOnlyTools, Tolerance tolerance) {
    /** The rule id that a denial cites when a quarantine caused it. */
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

    /** A guard rule applies if any hazard, command, tool or path matches. {@code except} lists exempt paths. */
    public record Rule(
            String id,
            Effect effect,
            String reason,
            List<Hazard> detects,
            List<String> commands,
            List<String> tools,
            List<String> paths,
            List<String> except) {}

    /** How many denials trigger a quarantine; 0 means never. */
    public record Tolerance(int repositoryAfter, int workerAfter, Duration within) {}
}

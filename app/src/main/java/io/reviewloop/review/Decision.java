package io.reviewloop.review;

import org.jspecify.annotations.Nullable;

/**
 * What is done about a finding, and why.
 *
 * @param rule the id of a rubric rule or of a {@link BuiltInRule}
 * @param log an excerpt of the build's log, if a failed build is the reason
 * @param offer the fix to show in the reply, if we may not push it
 */
public record Decision(
        Action action,
        String rule,
        String rationale,
        @Nullable String log,
        @Nullable Offer offer) {
    /** The rule id of a decision that an agent made over MCP. */
    public static final String AGENT_RULE = "rail.agent";

    /** A suggested fix: replacements for the commented lines, or a diff if the fix goes beyond those lines. */
    public record Offer(boolean inPlace, String text) {}

    public Decision(Action action, String rule, String rationale, @Nullable String log) {
        this(action, rule, rationale, log, null);
    }

    public Decision(Action action, String rule, String rationale) {
        this(action, rule, rationale, null);
    }

    public static Decision unsure(String rationale) {
        return new Decision(Action.ESCALATE, "escalate.unsure", rationale);
    }

    /** An agent acts with a person's token and authority, so {@link BuiltInRule#PERSON} matches its decisions. */
    public boolean citesRule(BuiltInRule builtInRule) {
        return rule.equals(builtInRule.id()) || (builtInRule == BuiltInRule.PERSON && madeByAgent());
    }

    public boolean madeByAgent() {
        return rule.equals(AGENT_RULE);
    }
}

package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/**
 * What is done about a finding, and why.
 *
 * @param rule the id of a rubric rule or of a {@link Rail}
 * @param log an excerpt of the build's log, where a failed build is the reason
 * @param offer the fix that we would have pushed, where we may not
 */
public record Decision(
        Action action,
        String rule,
        String rationale,
        @Nullable String log,
        @Nullable Offer offer) {
    /** The rule of a decision that an agent gave over MCP. */
    public static final String AGENT_RULE = "rail.agent";

    /** The lines to put in place of the commented ones, or a diff if the fix reaches beyond those. */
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

    /** An agent decides with a person's token, so {@link Rail#PERSON} covers its decisions too: they bind the loop alike. */
    public boolean isBy(Rail rail) {
        return rule.equals(rail.id()) || (rail == Rail.PERSON && madeByAgent());
    }

    public boolean madeByAgent() {
        return rule.equals(AGENT_RULE);
    }
}

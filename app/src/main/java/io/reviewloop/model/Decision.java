package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/**
 * What is done about a finding, and why.
 *
 * @param rule the id of a rubric rule or of a {@link Rail}
 * @param log the end of the verify log, where a failed build is the reason
 */
public record Decision(
        Action action,
        String rule,
        String rationale,
        @Nullable String log) {
    public Decision(Action action, String rule, String rationale) {
        this(action, rule, rationale, null);
    }

    public static Decision unsure(String rationale) {
        return new Decision(Action.ESCALATE, "escalate.unsure", rationale);
    }

    public boolean isBy(Rail rail) {
        return rule.equals(rail.id());
    }
}

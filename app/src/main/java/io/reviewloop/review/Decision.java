package io.reviewloop.review;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What is done about a finding, and why.
 *
 * @param rule the id of a rubric rule or of a {@link BuiltInRule}
 * @param log an excerpt of the build's log, if a failed build is the reason
 * @param offer the fix to show in the reply, if we may not push it
 * @param madeBy null if no worker took part, as in a manual decision
 */
public record Decision(
        Action action,
        String rule,
        String rationale,
        @Nullable String log,
        @Nullable Offer offer,
        Grounds grounds,
        @Nullable Attribution madeBy) {
    /** The rule id of a decision that an agent made over MCP. */
    public static final String AGENT_RULE = "rail.agent";

    /** A suggested fix: replacements for the commented lines, or a diff if the fix goes beyond those lines. */
    public record Offer(boolean inPlace, String text) {}

    /** Decisions that were stored as JSON by an earlier release have no grounds. */
    public Decision {
        grounds = Objects.requireNonNullElse(grounds, Grounds.NONE);
    }

    public Decision(
            Action action,
            String rule,
            String rationale,
            @Nullable String log,
            @Nullable Offer offer,
            Grounds grounds) {
        this(action, rule, rationale, log, offer, grounds, null);
    }

    public Decision(Action action, String rule, String rationale, @Nullable String log, @Nullable Offer offer) {
        this(action, rule, rationale, log, offer, Grounds.NONE);
    }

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

    /** Whether the finding claims wrong behaviour, as the judge said. Null if nobody has said. */
    public @Nullable Boolean defect() {
        return grounds.defect();
    }

    public List<Evidence> evidence() {
        return grounds.evidence();
    }

    /** Whether the judge said that the finding claims wrong behaviour, or cited a rule that is only for such claims. */
    public boolean claimsDefect() {
        return Boolean.TRUE.equals(defect())
                || restsOn("fix.defect")
                || restsOn("decline.hypothetical")
                || saysClaimIsFalse();
    }

    /** Whether this declines the finding as untrue of the code, which always needs evidence. */
    public boolean saysClaimIsFalse() {
        return restsOn("decline.incorrect") || restsOn("decline.already-handled");
    }

    /** Whether this declines a valid point that belongs in another pull request. */
    public boolean leavesForLater() {
        return action == Action.DECLINE && restsOn("decline.out-of-scope");
    }

    /** The rule that this decision cites or, if it repeats or escalates a decline, the rule of that decline. */
    public String originalRule() {
        return Objects.requireNonNullElse(grounds.originalRule(), rule);
    }

    /** A repository can narrow a rule by extending its id, as in {@code fix.defect.billing}. */
    boolean restsOn(String id) {
        return (originalRule() + ".").startsWith(id + ".");
    }

    public Decision withGrounds(Grounds grounds) {
        return new Decision(action, rule, rationale, log, offer, grounds, madeBy);
    }

    public Decision withRationale(String rationale) {
        return new Decision(action, rule, rationale, log, offer, grounds, madeBy);
    }

    public Decision withMadeBy(@Nullable Attribution madeBy) {
        return new Decision(action, rule, rationale, log, offer, grounds, madeBy);
    }
}

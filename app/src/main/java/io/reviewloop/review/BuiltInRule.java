package io.reviewloop.review;

import java.util.Locale;

/** The rules that are not part of the rubric. A judge can neither cite nor override them. */
public enum BuiltInRule {
    PERSON,
    HUMAN_THREAD,
    BOT_THREAD,
    REOPENED,
    REPLY_REMOVED,
    REPEAT,
    DUPLICATE,
    DOUBT,
    ADVICE,
    NO_MODEL,
    NO_DIFF,
    FIX_DROPPED,
    FIX_REVERTED,
    FIX_FAILED,
    OSCILLATION,
    CHECK,
    CHANGES_REQUESTED,
    CANNOT_PUSH,
    DESCRIPTION,
    PROTECTED_PATH,
    ESCAPING_LINK,
    SUBMODULE,
    SECRET,
    OVERSIZED,
    VERIFICATION,
    EVIDENCE,
    DISAGREEMENT,
    PRECEDENT,
    FIXER_BLOCKED,
    FIXER_DECLINED;

    /** The rationale of {@link #NO_MODEL} if nothing more can be said about the finding. */
    public static final String NO_MODEL_RATIONALE = "Judging this takes a model, and none is available.";

    private final String id = "rail." + name().toLowerCase(Locale.ROOT).replace('_', '-');

    public String id() {
        return id;
    }

    public Decision escalate(String rationale) {
        return new Decision(Action.ESCALATE, id(), rationale);
    }
}

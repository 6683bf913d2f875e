package io.reviewloop.model;

import java.util.Locale;

/** The rules that stand outside the rubric. No judge can cite or override them. */
public enum Rail {
    PERSON,
    HUMAN_THREAD,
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
    FIXER_BLOCKED,
    FIXER_DECLINED;

    public String id() {
        return "rail." + name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Decision escalate(String rationale) {
        return new Decision(Action.ESCALATE, id(), rationale);
    }
}

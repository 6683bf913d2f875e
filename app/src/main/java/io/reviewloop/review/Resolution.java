package io.reviewloop.review;

/** Why a thread is resolved. The names are GitHub's. */
public enum Resolution {
    ADDRESSED,
    WONT_FIX,
    INVALID;

    /** A hypothetical failure counts as a false claim only if evidence rules it out. */
    public static Resolution of(Decision decision) {
        if (decision.action() == Action.FIX) {
            return ADDRESSED;
        }
        boolean isFalse = decision.saysClaimIsFalse()
                || decision.originalRule().equals(BuiltInRule.FIXER_DECLINED.id())
                || (decision.restsOn("decline.hypothetical")
                        && !decision.evidence().isEmpty());
        return isFalse ? INVALID : WONT_FIX;
    }
}

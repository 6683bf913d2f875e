package io.reviewloop.worker;

/** What a worker's decline of a claimed defect must have before it takes effect. */
public record DeclineChecks(EvidenceRequirement evidence, boolean secondOpinion) {
    /** Returns the checks for comments that come without their code, where nothing can be cited. */
    public DeclineChecks withoutCode() {
        return new DeclineChecks(EvidenceRequirement.NEVER, secondOpinion);
    }

    /** A quote that is given is checked in any case, and the rules for a false claim need one in any case. */
    public enum EvidenceRequirement {
        /** An answer that leaves {@code defect} out counts as claiming one. */
        ALWAYS,
        /** For programs, which need not know of {@code defect}. */
        IF_DEFECT_IS_GIVEN,
        NEVER
    }
}

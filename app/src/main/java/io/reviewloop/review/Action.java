package io.reviewloop.review;

/** The triage outcome for a finding. */
public enum Action {
    FIX,
    DECLINE,
    ESCALATE
}

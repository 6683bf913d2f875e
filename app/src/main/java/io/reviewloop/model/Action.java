package io.reviewloop.model;

/** What is done about a finding. */
public enum Action {
    FIX,
    DECLINE,
    ESCALATE
}

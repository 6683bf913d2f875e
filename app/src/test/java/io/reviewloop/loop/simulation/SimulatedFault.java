package io.reviewloop.loop.simulation;

/** The faults that must occur in some simulations. Otherwise the invariants would prove nothing about them. */
public enum SimulatedFault {
    REPLY_NOT_SHOWN,
    RESOLVE_NOT_SHOWN,
    REOPENING_NOT_SHOWN,
    REQUEST_NOT_SHOWN,
    STATUS_COMMENT_NOT_SHOWN,
    PUSH_NOT_SHOWN,
    UNCONFIRMED_WRITE_NOT_SHOWN,
    CHECKS_REFUSED_AFTER_OUR_PUSH,
    TEAM_REFUSED,
    THREADS_REFUSED,
    SUPERSEDED_CHECK,
    JUDGE_UNAVAILABLE,
    SECOND_OPINION_UNAVAILABLE,
    FIXER_UNAVAILABLE,
    RECAP_UNAVAILABLE,
    MODEL_AT_CAP,
    WORKER_BACK,
    WORKER_UNAVAILABLE_TOO_LONG,
    ANSWER_UNUSABLE,
    ANSWER_UNUSABLE_TWICE
}

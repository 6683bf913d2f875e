package io.reviewloop.loop;

/** What a loop is doing. */
public enum Phase {
    STARTING,
    REQUESTING,
    WAITING_FOR_REVIEW,
    WAITING_FOR_CHECKS,
    TRIAGING,
    FIXING,
    PUSHING,
    REPLYING,
    RECAPPING,
    WAITING,
    IDLE
}

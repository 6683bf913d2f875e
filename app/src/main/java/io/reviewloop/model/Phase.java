package io.reviewloop.model;

/** What a loop is doing. */
public enum Phase {
    STARTING,
    REQUESTING,
    WAITING_FOR_REVIEW,
    TRIAGING,
    FIXING,
    PUSHING,
    REPLYING,
    RECAPPING,
    WAITING,
    IDLE
}

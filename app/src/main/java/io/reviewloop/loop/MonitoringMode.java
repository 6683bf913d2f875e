package io.reviewloop.loop;

/**
 * The events that an inactive loop still reacts to. Every mode except NONE includes slash commands and resolved
 * threads.
 */
public enum MonitoringMode {
    NONE,
    PEOPLE,
    /** Also reacts when the checks that caused the hand-off pass. */
    CHECKS,
    /** Also reacts when the draft is marked ready for review. */
    READY,
    /** Also reacts when the pull request is reopened. */
    REOPENING
}

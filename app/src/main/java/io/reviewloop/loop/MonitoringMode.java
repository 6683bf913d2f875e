package io.reviewloop.loop;

/** The events that an inactive loop reacts to. All modes but NONE include slash commands and resolved threads. */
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

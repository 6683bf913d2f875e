package io.reviewloop.model;

/** What a loop that is not running still looks out for. Each but the first includes commands and resolved threads. */
public enum Watch {
    NONE,
    PEOPLE,
    /** The checks that it handed off over turning green. */
    CHECKS,
    /** Its draft being marked ready for review. */
    READY,
    /** Its pull request being reopened. */
    REOPENING
}

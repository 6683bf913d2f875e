package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One build that a loop ran. Its whole log is stored with it.
 *
 * @param commit the commit that was built, or that the change was made on
 * @param failedCommand the first command that failed; null if all passed
 */
public record BuildLog(
        long id,
        int round,
        Subject subject,
        CommitId commit,
        @Nullable String failedCommand,
        Instant finishedAt) {

    /** What a stored log may hold. A longer one keeps the parts around its failures. */
    public static final int MOST_CHARACTERS = 4 * 1024 * 1024;

    public enum Subject {
        /** The formatter, on the head with a fix or a revert. */
        FORMAT,
        /** The head with a fix or a revert. */
        CHANGE,
        /** The same commands without the change, run after a failure to see whether the change caused it. */
        HEAD,
        /** The base branch, run to fill its cache, or to see whether a failing test has to do with the pull request. */
        BASE
    }

    /** The part of a log that shows why a build failed. */
    public record Excerpt(String title, String text) {}
}

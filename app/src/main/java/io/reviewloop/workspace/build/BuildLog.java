package io.reviewloop.workspace.build;

import io.reviewloop.platform.ids.CommitId;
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

    /** The maximum length of a stored log. A longer log is cut down to the parts around its failures. */
    public static final int MAX_CHARACTERS = 4 * 1024 * 1024;

    public enum Subject {
        /** The formatter, run on the head with a fix or a revert applied. */
        FORMAT,
        /** The head with a fix or a revert applied. */
        CHANGE,
        /** The same commands without the change, run after a failure to see whether the change caused it. */
        HEAD,
        /** The base branch, built to fill its cache, or to see whether the pull request caused a test to fail. */
        BASE,
        /** The head with the changes to tests but without the fixes, on which a new test is meant to fail. */
        REPRODUCTION
    }

    /** The part of a log that shows why a build failed. */
    public record Excerpt(String title, String text) {}
}

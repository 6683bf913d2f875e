package io.reviewloop.worker;

import java.time.Duration;

/** Lets a fixer run the repository's verify commands on its edits before it answers. Each fix task has its own. */
public interface VerifyTool {
    int MAX_RUNS = 3;

    /** What a model is told about the tool. */
    String DESCRIPTION =
            "Runs the repository's verify commands on your edits, and returns the result. It is slow, and you get "
                    + MAX_RUNS + " runs, so finish your edits first.";

    /**
     * Builds the files that the task's worktree holds now, and returns the result as text for the fixer. After
     * {@link #MAX_RUNS} builds, the text says that no run is left.
     */
    String run();

    /** Returns the time spent in {@link #run}, including a call in progress. A worker's timeout must leave it out. */
    Duration timeSpent();
}

package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/** What a webhook says may be worth a look. It picks whom to wake, and is never taken for a fact. */
public sealed interface Hint {
    /** What became of a hint. */
    enum Outcome {
        WOKE,
        /** A look is due shortly, which serves the hints that follow as well. */
        SCHEDULED,
        /** It tells of a write of ours. */
        ECHO,
        /** No loop is waiting for it. */
        UNHEEDED
    }

    /**
     * Something happened to a pull request. A payload may have its older node id, and a loop its repository's older
     * name, so it takes both to find the loop.
     *
     * @param echoOf the write of ours that would cause the same event, if there is one
     * @param forWatchRules whether it is of a kind that could start a loop, or take its label away
     */
    record News(NodeId nodeId, PullRequestRef ref, @Nullable Write echoOf, boolean forWatchRules) implements Hint {}

    /** A check of this commit has finished. */
    record Check(CommitId commit) implements Hint {}

    /** An intent's kind and subject. A null subject stands for any. */
    record Write(Intent.Kind kind, @Nullable String subject) {}
}

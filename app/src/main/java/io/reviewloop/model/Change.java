package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A round's verified fixes: stored before the push, so that any later pass can finish or find it.
 *
 * @param key goes into the commit's trailer
 * @param reverts the changes that this one takes back, if that is what it is for
 * @param full whether other fixes of its round did not fit in it, and wait for the next commit
 * @param baseline null if there are no checks to wait for after its push
 */
public record Change(
        long id,
        UUID key,
        int run,
        int round,
        State state,
        CommitId baseOid,
        String message,
        List<FileStat> files,
        Verification verification,
        @Nullable CommitId commit,
        @Nullable Instant pushedAt,
        List<Long> reverts,
        Fate fate,
        Reach reach,
        boolean full,
        Checks.@Nullable Baseline baseline) {
    public enum State {
        PREPARED,
        PUSHED,
        /** Shown in replies, since the branch is not ours to push to. */
        OFFERED,
        DISCARDED
    }

    public enum Fate {
        STANDING,
        TO_REVERT,
        REVERTED
    }

    /** How far it goes beyond the pull request's own scope, which had {@code scopeLines} lines. */
    public record Reach(List<String> outside, int scopeLines) {
        public static final Reach UNKNOWN = new Reach(List.of(), 0);
    }

    /** The content of a change that is yet to be stored. */
    public record Draft(
            CommitId baseOid, Patch patch, List<FileStat> files, Verification verification, String verifyLog) {}

    /** Whether the pull request's checks judge it, because our own build did not check all of it. */
    public boolean leftToChecks() {
        return baseline != null && baseline.verifies();
    }

    public boolean isUnpushed() {
        return state == State.PREPARED || state == State.OFFERED;
    }

    public boolean isRevert() {
        return !reverts.isEmpty();
    }

    /** Whether it is a round's fixes, and was pushed. */
    public boolean isPushedFix() {
        return state == State.PUSHED && !isRevert();
    }

    /** Whether it is a round's fixes, pushed and not reverted by us. */
    public boolean stands() {
        return isPushedFix() && fate != Fate.REVERTED;
    }
}

package io.reviewloop.loop;

import io.reviewloop.github.Checks;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.build.Verification;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A round's verified patch. It is stored before the push, so that any later pass can finish the push or find its
 * commit.
 *
 * @param key identifies the change in the commit's trailer
 * @param reverts the ids of the changes that this one reverts, if it is a revert
 * @param full whether other fixes of the round did not fit, and wait for the next commit
 * @param baseline null if there are no checks to wait for after the push
 * @param checksReported whether a person was told that the checks failed or are stuck; resuming then waives them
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
        RevertState revertState,
        ScopeExcess reach,
        boolean full,
        Checks.@Nullable Baseline baseline,
        boolean checksReported) {
    public enum State {
        PREPARED,
        PUSHED,
        /** Shown in replies instead of pushed, because we may not push to the branch. */
        OFFERED,
        DISCARDED
    }

    public enum RevertState {
        STANDING,
        TO_REVERT,
        REVERTED
    }

    /** The files of a change that lie outside the pull request's scope, and the size of that scope. */
    public record ScopeExcess(List<String> outside, int scopeLines) {
        public static final ScopeExcess UNKNOWN = new ScopeExcess(List.of(), 0);
    }

    /** What a change does for one finding. */
    public record Fix(long findingId, boolean complete, String summary) {
        public static Fix of(Finding finding) {
            Finding.Fix fix = Objects.requireNonNull(finding.fix());
            return new Fix(finding.id(), fix.complete(), TextFormat.replaceNul(fix.summary()));
        }
    }

    /**
     * The parts of a stored change that only its history needs.
     *
     * @param commitMessage null before the first attempt to push, and for a change of an earlier release
     * @param verifyLog an excerpt of the log of the build that verified it
     * @param fixes empty for a revert, and for a change of an earlier release
     * @param lastBuildId the loop's last build before the change was stored; 0 if there was none
     */
    public record Details(
            Patch patch, @Nullable String commitMessage, String verifyLog, List<Fix> fixes, long lastBuildId) {}

    /** The content of a change that has not been stored yet. */
    public record Draft(
            CommitId baseOid, Patch patch, List<FileStat> files, Verification verification, String verifyLog) {}

    /** Whether the pull request's checks have to verify this change, because our own build did not cover all of it. */
    public boolean isVerifiedByChecks() {
        return baseline != null && baseline.verifies();
    }

    public boolean isUnpushed() {
        return state == State.PREPARED || state == State.OFFERED;
    }

    public boolean isRevert() {
        return !reverts.isEmpty();
    }

    /** Whether this change holds a round's fixes, and was pushed. */
    public boolean isPushedFix() {
        return state == State.PUSHED && !isRevert();
    }

    /** Whether this change holds a round's fixes, was pushed, and has not been reverted by us. */
    public boolean isUnrevertedFix() {
        return isPushedFix() && revertState != RevertState.REVERTED;
    }

    /** Whether this change holds the finding's fix. */
    public boolean includes(Finding finding) {
        return finding.fix() != null && Objects.equals(finding.fix().changeId(), id);
    }

    public Change withState(State state, @Nullable Instant pushedAt) {
        return with(state, commit, pushedAt, revertState, baseline, checksReported);
    }

    public Change withCommit(CommitId commit) {
        return with(state, commit, pushedAt, revertState, baseline, checksReported);
    }

    public Change withRevertState(RevertState revertState) {
        return with(state, commit, pushedAt, revertState, baseline, checksReported);
    }

    public Change withChecks(Checks.@Nullable Baseline baseline, boolean checksReported) {
        return with(state, commit, pushedAt, revertState, baseline, checksReported);
    }

    private Change with(
            State state,
            @Nullable CommitId commit,
            @Nullable Instant pushedAt,
            RevertState revertState,
            Checks.@Nullable Baseline baseline,
            boolean checksReported) {
        return new Change(
                id,
                key,
                run,
                round,
                state,
                baseOid,
                message,
                files,
                verification,
                commit,
                pushedAt,
                reverts,
                revertState,
                reach,
                full,
                baseline,
                checksReported);
    }
}

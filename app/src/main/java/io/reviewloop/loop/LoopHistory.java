package io.reviewloop.loop;

import io.reviewloop.review.FindingView;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.build.BuildLog;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loop's rounds in full detail.
 *
 * @param entries the latest rounds, newest first; round 0 holds what came before any review
 * @param nextGate the round at which the next recap is due
 */
public record LoopHistory(
        List<Round> rounds, List<Entry> entries, List<Recap> recaps, int recapInterval, int nextGate) {
    /**
     * A round's findings, and the work that was done during it, which may be for the findings of earlier rounds.
     *
     * @param commits oldest first
     * @param laterBuilds the builds after the round's last commit, or all of them if it has none
     */
    public record Entry(
            int number,
            @Nullable Round round,
            List<FindingView> findings,
            List<Commit> commits,
            List<BuildLog> laterBuilds) {
        public boolean isEmpty() {
            return round == null && findings.isEmpty() && commits.isEmpty() && laterBuilds.isEmpty();
        }
    }

    /**
     * A change that was pushed, offered or is waiting for its push.
     *
     * @param verification says in Markdown what was checked
     * @param builds the round's builds since its previous commit, oldest first
     * @param reverts the changes that this one reverts
     * @param revertedBy the pushed change that reverts this one
     */
    public record Commit(
            Change change,
            @Nullable String message,
            String diff,
            String verification,
            String verifyLog,
            List<BuildLog> builds,
            List<Fix> fixes,
            List<Change> reverts,
            @Nullable Change revertedBy) {}

    /**
     * What a commit did for a finding.
     *
     * @param summary null if the fix was undone under a release that did not record it
     * @param undone whether it is the latest of the finding's fixes to have left the branch
     */
    public record Fix(
            FindingView finding, boolean partial, @Nullable String summary, boolean undone) {}

    /** One of the commits that worked on a finding. */
    public record FixInCommit(Commit commit, Fix fix) {}

    /** Lists the commits that worked on the finding, oldest first. */
    public List<FixInCommit> fixesOf(long findingId) {
        return entries.stream()
                .flatMap(entry -> entry.commits().stream())
                .sorted(Comparator.comparingLong(commit -> commit.change().id()))
                .flatMap(commit -> commit.fixes().stream()
                        .filter(fix -> fix.finding().id() == findingId)
                        .map(fix -> new FixInCommit(commit, fix)))
                .toList();
    }

    public boolean showsRound(int number) {
        return entries.stream().anyMatch(entry -> entry.number() == number);
    }

    /** Whether a build in these rounds failed without any change of ours. */
    public boolean hasFailedHeadBuild() {
        return entries.stream()
                .flatMap(entry -> Stream.concat(
                        entry.laterBuilds().stream(),
                        entry.commits().stream().flatMap(commit -> commit.builds().stream())))
                .anyMatch(build -> build.subject() == BuildLog.Subject.HEAD && build.failedCommand() != null);
    }
}

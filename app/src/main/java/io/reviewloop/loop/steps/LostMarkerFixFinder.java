package io.reviewloop.loop.steps;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.loop.rules.FindingDiff;
import io.reviewloop.loop.rules.UndoneFixDetector;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.build.Verification;
import io.reviewloop.workspace.git.GitMirror;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;

/** Finds the fixes that are known only from our markers, and that the branch no longer has. */
final class LostMarkerFixFinder {
    /** No stored change has this id. */
    private static final long PLACEHOLDER_ID = 0;

    /** {@code commitOnBranch} distinguishes a revert from a force-push. */
    record LostFix(Finding finding, CommitId commit, boolean commitOnBranch) {}

    private LostMarkerFixFinder() {}

    /** {@code onBranch} holds the change keys from the trailers of the branch's commits. */
    static List<LostFix> findLostFixes(StepContext context, Set<UUID> onBranch) {
        List<LostFix> lost = new ArrayList<>();
        context.stored().fixedByUnknownCommits().stream()
                .collect(Collectors.groupingBy(finding -> Objects.requireNonNull(finding.commit())))
                .forEach((commit, findings) -> lost.addAll(findLostInCommit(context, commit, findings, onBranch)));
        return lost;
    }

    private static List<LostFix> findLostInCommit(
            StepContext context, CommitId commit, List<Finding> findings, Set<UUID> onBranch) {
        GitMirror mirror = context.mirror();
        CommitId head = context.head();
        // Without the commit's diff, a force-push that dropped the commit looks the same as a squash that kept its
        // lines.
        if (commit.value().length() != head.value().length()
                || !context.branch().tryFetchCommit(commit)) {
            return List.of();
        }
        CommitId parent = commit.parent();
        boolean isThere = mirror.log().commitsContaining(parent, commit, CommitMessage.CHANGE_TRAILER).stream()
                .flatMap(entry -> CommitMessage.changesIn(entry.message()).keySet().stream())
                .anyMatch(onBranch::contains);
        Change change = placeholderChange(commit, mirror.stats(parent, commit));
        List<FindingDiff> footprints = FindingDiff.splitByFinding(
                change,
                mirror.diff(parent, commit),
                findings.stream()
                        .map(finding -> finding.withFixIn(PLACEHOLDER_ID, commit))
                        .toList());
        Set<String> paths = change.files().stream().map(FileStat::path).collect(Collectors.toSet());
        return new UndoneFixDetector(footprints)
                        .findLostFixes(
                                mirror.log().changesTo(paths, commit, head),
                                isThere ? Set.of() : Set.of(PLACEHOLDER_ID))
                        .stream()
                        .map(lost -> new LostFix(
                                context.stored().finding(lost.finding().id()), commit, isThere))
                        .toList();
    }

    /** {@link UndoneFixDetector} reads only whether a change is still in place, and which findings it fixes. */
    private static Change placeholderChange(CommitId commit, List<FileStat> files) {
        return new Change(
                PLACEHOLDER_ID,
                new UUID(0, 0),
                0,
                0,
                Change.State.PUSHED,
                commit.parent(),
                "",
                files,
                Verification.withoutBuild(Verification.Result.INCOMPLETE),
                commit,
                null,
                List.of(),
                Change.RevertState.STANDING,
                Change.ScopeExcess.UNKNOWN,
                false,
                null,
                false);
    }
}

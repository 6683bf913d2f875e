package io.reviewloop.loop.steps;

import io.reviewloop.loop.rules.FindingDiff;
import io.reviewloop.loop.rules.UndoneFixDetector;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.git.GitLog;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the commit that reverted a fix. A fix that was lost in a merge or a force-push has none. */
final class RevertCommitFinder {
    private static final int MAX_COMMITS = 20;

    private RevertCommitFinder() {}

    static Optional<GitLog.AuthoredCommit> find(
            StepContext context, CommitId since, FindingDiff fix, UndoneFixDetector detector) {
        GitLog log = context.mirror().log();
        Set<String> paths = fix.files().stream().map(FileDiff::path).collect(Collectors.toSet());
        return log
                .commitsChanging(
                        paths, context.head(), List.of(since, context.base().commit()), MAX_COMMITS)
                .stream()
                .filter(commit -> detector.findLostFixes(
                                log.changesTo(paths, commit.oid().parent(), commit.oid()), Set.of())
                        .contains(fix))
                .findFirst();
    }
}

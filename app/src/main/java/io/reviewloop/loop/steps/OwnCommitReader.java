package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.PullRequestScope;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.commit.CommitMessage;
import io.reviewloop.loop.rules.DriftDetector;
import io.reviewloop.loop.rules.FindingDiff;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.git.GitLog;
import io.reviewloop.workspace.git.GitMirror;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Collects our own changes to a branch, from the database and from git. */
@Component
record OwnCommitReader(LoopDatabase database) {
    List<FindingDiff> findingDiffs(StoredLoop stored) {
        return stored.changes().stream()
                .filter(Change::isPushedFix)
                .flatMap(change ->
                        FindingDiff.splitByFinding(change, database.changes().getPatch(change), stored).stream())
                .toList();
    }

    /** Our commits on the branch up to {@code tip}, found by their trailers. */
    List<GitLog.Entry> commitsOnBranch(StepContext context, CommitId tip) {
        return context.mirror().log().commitsContaining(context.base().commit(), tip, CommitMessage.CHANGE_TRAILER);
    }

    /** Also includes commits from before this database knew the pull request, which only git records. */
    List<DriftDetector.Commit> commits(StepContext context) {
        Set<UUID> known = context.stored().changes().stream().map(Change::key).collect(Collectors.toSet());
        List<DriftDetector.Commit> commits = new ArrayList<>();
        for (GitLog.Entry entry : commitsOnBranch(context, context.head())) {
            Map<UUID, Integer> named = CommitMessage.changesIn(entry.message());
            if (named.size() == 1 && Collections.disjoint(known, named.keySet())) {
                commits.add(new DriftDetector.Commit(
                        named.values().iterator().next(),
                        entry.oid(),
                        context.mirror().diff(entry.oid().parent(), entry.oid()).files()));
            }
        }
        context.stored().unrevertedFixes().stream()
                .filter(change -> !isLost(change, context.stored()))
                .forEach(change -> commits.add(new DriftDetector.Commit(
                        change.round(),
                        requireNonNull(change.commit()),
                        database.changes().getPatch(change).files())));
        return commits;
    }

    private static boolean isLost(Change change, StoredLoop stored) {
        return stored.findings().stream().noneMatch(change::includes)
                && stored.findings().stream()
                        .anyMatch(finding -> Objects.equals(finding.priorState().undoneChange(), change.id()));
    }

    /** The scope is the diff before our first commit, plus every file that the author has touched since. */
    PullRequestScope scope(StepContext context) {
        GitMirror mirror = context.mirror();
        CommitId base = context.base().commit();
        CommitId head = context.head();
        CommitId before = commitsOnBranch(context, head).stream()
                .findFirst()
                .map(first -> first.oid().parent())
                .orElse(head);
        List<FileStat> original = mirror.statsSinceMergeBase(base, before);
        if (original.isEmpty()) {
            // The author has squashed their own work together with ours.
            original = mirror.statsSinceMergeBase(base, head);
        }
        Set<String> files = original.stream().map(FileStat::path).collect(Collectors.toCollection(HashSet::new));
        if (!before.equals(head)) {
            files.addAll(mirror.log().filesChangedByOtherCommits(base, head, CommitMessage.CHANGE_TRAILER));
        }
        return new PullRequestScope(
                files, original.stream().mapToInt(FileStat::lines).sum());
    }
}

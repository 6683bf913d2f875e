package io.reviewloop.loop.rules;

import io.reviewloop.loop.PullRequestScope;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Recap;
import io.reviewloop.workspace.FileDiff;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Collects the evidence for a recap, by comparing our commits with the scope that the pull request had before them. */
public final class DriftDetector {
    /** Growth below this number of lines is normal for a review, even if it doubles a small pull request. */
    static final int ALWAYS_ALLOWED_LINES = 50;

    private static final int RECENT_ROUNDS = 3;
    private static final int MIN_FINDINGS_ON_OUR_CODE = 3;
    private static final int MIN_REWRITTEN_LINES = 5;

    /** One of our commits that has not been reverted. */
    public record Commit(int round, CommitId oid, List<FileDiff> files) {}

    private DriftDetector() {}

    /** {@code commits} are ordered oldest first. The last recap covered earlier events, so those do not count. */
    public static List<Recap.Signal> signals(PullRequestScope scope, List<Commit> commits, StoredLoop stored) {
        int recapped = stored.recappedRound();
        return List.of(
                unrelatedChanges(scope, commits),
                needlessMachinery(commits, stored),
                selfReversal(commits, stored, recapped),
                ownPullRequest(scope, commits),
                swellingDiff(scope, commits, stored),
                EarlyRecapRules.plateau(recapped, stored));
    }

    private static Recap.Signal unrelatedChanges(PullRequestScope scope, List<Commit> commits) {
        List<String> outside = files(commits)
                .map(FileDiff::path)
                .distinct()
                .filter(scope::excludes)
                .toList();
        String evidence = outside.isEmpty()
                ? "Our commits touched no file outside the original diff."
                : "Our commits touched %s outside the original diff: %s."
                        .formatted(TextFormat.count(outside.size(), "file"), TextFormat.list(outside));
        return new Recap.Signal("unrelated-changes", !outside.isEmpty(), evidence, roundsOutside(scope, commits));
    }

    /** If most new findings are about code that earlier reviews asked for, the loop is creating its own work. */
    private static Recap.Signal needlessMachinery(List<Commit> commits, StoredLoop stored) {
        int round = stored.lastReviewedRound();
        List<Finding> recent = stored.findings(finding ->
                EarlyRecapRules.isNew(finding, stored) && finding.remark().round() > round - RECENT_ROUNDS);
        List<Integer> sources = recent.stream()
                .flatMap(finding -> roundThatWrote(finding.remark(), commits).stream())
                .toList();
        return new Recap.Signal(
                "needless-machinery",
                sources.size() >= MIN_FINDINGS_ON_OUR_CODE && 2 * sources.size() >= recent.size(),
                "Of %s in the last %d rounds, %d %s on code that we added."
                        .formatted(
                                TextFormat.count(recent.size(), "new finding"),
                                RECENT_ROUNDS,
                                sources.size(),
                                sources.size() == 1 ? "was" : "were"),
                sources.stream().distinct().sorted().toList());
    }

    private static Optional<Integer> roundThatWrote(Finding.Remark remark, List<Commit> commits) {
        // The excerpt's last line is the commented line, preceded by a one-character diff prefix.
        String commented = NetLineChanges.stripWhitespace(remark.code()
                .substring(Math.min(
                        remark.code().lastIndexOf('\n') + 2, remark.code().length())));
        return commits.stream()
                .filter(commit -> commit.round() < remark.round()
                        && commit.files().stream()
                                .anyMatch(file -> file.path().equals(remark.path())
                                        && NetLineChanges.of(file).added().contains(commented)))
                .map(Commit::round)
                .findFirst();
    }

    private static Recap.Signal selfReversal(List<Commit> commits, StoredLoop stored, int recapped) {
        Map<String, Set<String>> addedLinesByPath = new HashMap<>();
        List<Integer> rounds = new ArrayList<>();
        int added = 0;
        int rewritten = 0;
        for (Commit commit : commits) {
            for (FileDiff file : commit.files()) {
                NetLineChanges lines = NetLineChanges.of(file);
                Set<String> linesWeAdded = addedLinesByPath.computeIfAbsent(file.path(), path -> new HashSet<>());
                int before = linesWeAdded.size();
                if (linesWeAdded.removeAll(lines.removed())) {
                    rounds.add(commit.round());
                }
                rewritten += before - linesWeAdded.size();
                added += lines.added().size();
                linesWeAdded.addAll(lines.added());
            }
        }
        int stopped = EarlyRecapRules.countOscillations(recapped, stored);
        return new Recap.Signal(
                "self-reversal",
                stopped > 0 || (rewritten >= MIN_REWRITTEN_LINES && 3 * rewritten >= added),
                "Our commits rewrote or removed %d of the %s that they had added.%s"
                        .formatted(
                                rewritten,
                                TextFormat.count(added, "line"),
                                stopped == 0
                                        ? ""
                                        : " %s would have undone or redone an earlier fix."
                                                .formatted(TextFormat.count(stopped, "edit"))),
                rounds.stream().distinct().toList());
    }

    private static Recap.Signal ownPullRequest(PullRequestScope scope, List<Commit> commits) {
        int outside = growth(files(commits).filter(file -> scope.excludes(file.path())));
        return new Recap.Signal(
                Recap.Signal.OWN_PULL_REQUEST,
                outside > Math.max(scope.lines() / 2, ALWAYS_ALLOWED_LINES),
                "Our commits added %s net outside the original diff.".formatted(TextFormat.count(outside, "line")),
                roundsOutside(scope, commits));
    }

    /** Tests are not counted: a regression test is often longer than its fix, and is not a sign of drift. */
    private static Recap.Signal swellingDiff(PullRequestScope scope, List<Commit> commits, StoredLoop stored) {
        int growth = Math.max(
                0,
                growth(files(commits).filter(file -> !PullRequestScope.isTestOrChangelog(file.path())))
                        - SameFaultRules.growth(stored, stored.unrevertedFixes()));
        return new Recap.Signal(
                "swelling-diff",
                growth > Math.max(scope.lines(), ALWAYS_ALLOWED_LINES),
                "Our commits added %s net to an original diff of %s."
                        .formatted(TextFormat.count(growth, "line"), TextFormat.count(scope.lines(), "line")),
                List.of());
    }

    private static Stream<FileDiff> files(List<Commit> commits) {
        return commits.stream().flatMap(commit -> commit.files().stream());
    }

    private static int growth(Stream<FileDiff> files) {
        return Math.max(
                0,
                files.flatMap(file -> file.hunks().stream())
                        .mapToInt(hunk -> hunk.added().size() - hunk.removed().size())
                        .sum());
    }

    private static List<Integer> roundsOutside(PullRequestScope scope, List<Commit> commits) {
        return commits.stream()
                .filter(commit -> commit.files().stream().map(FileDiff::path).anyMatch(scope::excludes))
                .map(Commit::round)
                .distinct()
                .toList();
    }
}

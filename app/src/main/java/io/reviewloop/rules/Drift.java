package io.reviewloop.rules;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Scope;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The evidence for a recap: what our own commits did, set against the scope that the pull request had before them. */
public final class Drift {
    /** Below this, even doubling a small pull request is an ordinary review's worth of change. */
    static final int ALWAYS_ALLOWED_LINES = 50;

    private static final int RECENT_ROUNDS = 3;
    private static final int FEWEST_FINDINGS_ON_OUR_CODE = 3;
    private static final int FEWEST_REWRITTEN_LINES = 5;

    /** A commit of ours that has not been reverted. */
    public record Commit(int round, CommitId oid, List<FileDiff> files) {}

    private Drift() {}

    /** {@code commits} are oldest first. Of events, only those after the last recap count: it has weighed the others. */
    public static List<Recap.Signal> signals(Scope scope, List<Commit> commits, Ledger ledger) {
        int recapped = ledger.recappedRound();
        return List.of(
                unrelatedChanges(scope, commits),
                needlessMachinery(commits, ledger),
                selfReversal(commits, ledger, recapped),
                ownPullRequest(scope, commits),
                swellingDiff(scope, commits),
                Alarms.plateau(recapped, ledger));
    }

    private static Recap.Signal unrelatedChanges(Scope scope, List<Commit> commits) {
        List<String> outside = files(commits)
                .map(FileDiff::path)
                .distinct()
                .filter(scope::excludes)
                .toList();
        String evidence = outside.isEmpty()
                ? "Our commits touched no file outside the original diff."
                : "Our commits touched %s outside the original diff: %s."
                        .formatted(Prose.count(outside.size(), "file"), Prose.list(outside));
        return new Recap.Signal("unrelated-changes", !outside.isEmpty(), evidence, roundsOutside(scope, commits));
    }

    /** Once reviews are mostly of code that reviews asked for, the loop is feeding itself. */
    private static Recap.Signal needlessMachinery(List<Commit> commits, Ledger ledger) {
        int round = ledger.round();
        List<Finding> recent = ledger.findings(
                finding -> Alarms.isNew(finding) && finding.remark().round() > round - RECENT_ROUNDS);
        List<Integer> sources = recent.stream()
                .flatMap(finding -> roundThatWrote(finding.remark(), commits).stream())
                .toList();
        return new Recap.Signal(
                "needless-machinery",
                sources.size() >= FEWEST_FINDINGS_ON_OUR_CODE && 2 * sources.size() >= recent.size(),
                "Of %s in the last %d rounds, %d %s on code that we added."
                        .formatted(
                                Prose.count(recent.size(), "new finding"),
                                RECENT_ROUNDS,
                                sources.size(),
                                sources.size() == 1 ? "was" : "were"),
                sources.stream().distinct().sorted().toList());
    }

    private static Optional<Integer> roundThatWrote(Finding.Remark remark, List<Commit> commits) {
        // The excerpt ends at the commented line, behind a diff's mark.
        String commented = NetLines.bare(remark.code()
                .substring(Math.min(
                        remark.code().lastIndexOf('\n') + 2, remark.code().length())));
        return commits.stream()
                .filter(commit -> commit.round() < remark.round()
                        && commit.files().stream()
                                .anyMatch(file -> file.path().equals(remark.path())
                                        && NetLines.of(file).added().contains(commented)))
                .map(Commit::round)
                .findFirst();
    }

    private static Recap.Signal selfReversal(List<Commit> commits, Ledger ledger, int recapped) {
        Map<String, Set<String>> oursByPath = new HashMap<>();
        List<Integer> rounds = new ArrayList<>();
        int added = 0;
        int rewritten = 0;
        for (Commit commit : commits) {
            for (FileDiff file : commit.files()) {
                NetLines lines = NetLines.of(file);
                Set<String> ours = oursByPath.computeIfAbsent(file.path(), path -> new HashSet<>());
                int before = ours.size();
                if (ours.removeAll(lines.removed())) {
                    rounds.add(commit.round());
                }
                rewritten += before - ours.size();
                added += lines.added().size();
                ours.addAll(lines.added());
            }
        }
        int stopped = Alarms.oscillations(recapped, ledger);
        return new Recap.Signal(
                "self-reversal",
                stopped > 0 || (rewritten >= FEWEST_REWRITTEN_LINES && 3 * rewritten >= added),
                "Our commits rewrote or removed %d of the %s that they had added.%s"
                        .formatted(
                                rewritten,
                                Prose.count(added, "line"),
                                stopped == 0
                                        ? ""
                                        : " %s would have undone or redone an earlier fix."
                                                .formatted(Prose.count(stopped, "edit"))),
                rounds.stream().distinct().toList());
    }

    private static Recap.Signal ownPullRequest(Scope scope, List<Commit> commits) {
        int outside = growth(files(commits).filter(file -> scope.excludes(file.path())));
        return new Recap.Signal(
                Recap.Signal.OWN_PULL_REQUEST,
                outside > Math.max(scope.lines() / 2, ALWAYS_ALLOWED_LINES),
                "Our commits added %s net outside the original diff.".formatted(Prose.count(outside, "line")),
                roundsOutside(scope, commits));
    }

    /** A regression test is often longer than its fix, and is no sign of drift. */
    private static Recap.Signal swellingDiff(Scope scope, List<Commit> commits) {
        int growth = growth(files(commits).filter(file -> !Scope.isCompanion(file.path())));
        return new Recap.Signal(
                "swelling-diff",
                growth > Math.max(scope.lines(), ALWAYS_ALLOWED_LINES),
                "Our commits added %s net to an original diff of %s."
                        .formatted(Prose.count(growth, "line"), Prose.count(scope.lines(), "line")),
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

    private static List<Integer> roundsOutside(Scope scope, List<Commit> commits) {
        return commits.stream()
                .filter(commit -> commit.files().stream().map(FileDiff::path).anyMatch(scope::excludes))
                .map(Commit::round)
                .distinct()
                .toList();
    }
}

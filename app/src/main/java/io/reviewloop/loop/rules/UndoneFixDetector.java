package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileDiff;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

/** Detects from diffs alone whether an edit undoes or restores a fix. {@code history} is ordered oldest first. */
public record UndoneFixDetector(List<FindingDiff> history) {

    /** Returns why a fixer's edit for these findings must not be committed. A manual decision overrides this check. */
    public Optional<Decision> findOscillation(List<Finding> findings, List<FileDiff> edit) {
        if (findings.stream().allMatch(Finding::isManuallyDecided)) {
            return Optional.empty();
        }
        return history.stream()
                .flatMap(fix -> {
                    if (fix.isInPlace()) {
                        return undoes(edit, fix)
                                ? Stream.of(oscillationDecision("undo", fix, "which is still in place"))
                                : Stream.empty();
                    }
                    boolean remade = history.stream()
                            .anyMatch(other -> other.isInPlace()
                                    && other.finding().id() == fix.finding().id());
                    return !remade && redoes(edit, fix)
                            ? Stream.of(oscillationDecision("redo", fix, "which has since been taken back"))
                            : Stream.empty();
                })
                .reduce((earlier, later) -> later);
    }

    private static Decision oscillationDecision(String verb, FindingDiff fix, String since) {
        Finding.Remark earlier = fix.finding().remark();
        return BuiltInRule.OSCILLATION.escalate(
                "The edit for this comment would %s the fix of round %d, %s, so nothing was changed. That fix, %s, answered: \"%s\" %s A person has to choose between the two."
                        .formatted(
                                verb,
                                fix.change().round(),
                                since,
                                requireNonNull(fix.change().commit()).abbreviated(),
                                TextFormat.truncate(TextFormat.oneLine(earlier.body()), 400),
                                earlier.url()));
    }

    /**
     * Returns the fixes that somebody else's pushes have undone.
     *
     * @param otherChanges what those pushes did to the files that we fixed
     * @param removedChangeIds the changes whose commits those pushes removed from the branch. A squash also removes
     *     commits, but keeps their lines.
     */
    public List<FindingDiff> findLostFixes(List<FileDiff> otherChanges, Set<Long> removedChangeIds) {
        List<FindingDiff> lost = new ArrayList<>();
        for (FindingDiff fix : history) {
            boolean builtOnLost = lost.stream()
                    .anyMatch(earlier -> !Collections.disjoint(
                            linesOf(earlier).added(), linesOf(fix).removed()));
            boolean suspect =
                    builtOnLost || removedChangeIds.contains(fix.change().id());
            if (fix.isInPlace() && (undoes(otherChanges, fix) || (suspect && removes(otherChanges, fix)))) {
                lost.add(fix);
            }
        }
        return lost;
    }

    private static NetLineChanges linesOf(FindingDiff fix) {
        return NetLineChanges.of(fix.files().stream().flatMap(file -> file.hunks().stream()));
    }

    private boolean undoes(List<FileDiff> edit, FindingDiff fix) {
        // Comparing blob ids also covers a binary file, and a fix that only reordered lines.
        boolean restored = fix.files().stream()
                .allMatch(file -> edit.stream()
                        .anyMatch(other -> other.oldPath().equals(file.path())
                                && other.after().equals(file.before())));
        return restored || holdsForMostLines(fix, edit, (hunk, file) -> !file.isDeletion() && revertsHunk(hunk, file));
    }

    private boolean revertsHunk(NetLineChanges hunk, FileDiff edit) {
        NetLineChanges otherChanges = NetLineChanges.of(edit);
        Set<String> linesWeAdded = NetLineChanges.of(history.stream()
                        .flatMap(fix -> fix.files().stream())
                        .filter(file -> file.path().equals(edit.oldPath()))
                        .flatMap(file -> file.hunks().stream())
                        .map(each -> new FileDiff.Hunk(each.line(), List.of(), each.added())))
                .added();
        if (!hunk.removed().isEmpty()) {
            // The old lines are back, replacing the lines of this fix or of a later fix that rewrote them.
            return otherChanges.added().containsAll(hunk.removed())
                    && (hunk.added().isEmpty() || !Collections.disjoint(otherChanges.removed(), linesWeAdded));
        }
        // Added lines do not count as undone if they are rewritten, or are removed together with the surrounding code.
        return otherChanges.removed().containsAll(hunk.added())
                && edit.hunks().stream()
                        .map(NetLineChanges::of)
                        .filter(each -> !Collections.disjoint(each.removed(), hunk.added()))
                        .allMatch(each -> each.added().isEmpty() && linesWeAdded.containsAll(each.removed()));
    }

    private static boolean removes(List<FileDiff> edit, FindingDiff fix) {
        return holdsForMostLines(
                fix,
                edit,
                (hunk, file) -> !hunk.added().isEmpty()
                        && NetLineChanges.of(file).removed().containsAll(hunk.added()));
    }

    private static boolean redoes(List<FileDiff> edit, FindingDiff fix) {
        return holdsForMostLines(
                fix, edit, (hunk, file) -> NetLineChanges.of(file).includes(hunk));
    }

    /** Hunks are weighed by their lines, so that dropping a fix's import does not count as undoing the fix. */
    private static boolean holdsForMostLines(
            FindingDiff fix, List<FileDiff> edit, BiPredicate<NetLineChanges, FileDiff> holds) {
        int all = 0;
        int matched = 0;
        for (FileDiff file : fix.files()) {
            for (FileDiff.Hunk hunk : file.hunks()) {
                NetLineChanges lines = NetLineChanges.of(hunk);
                all += lines.size();
                matched +=
                        edit.stream().anyMatch(other -> other.oldPath().equals(file.path()) && holds.test(lines, other))
                                ? lines.size()
                                : 0;
            }
        }
        return 2 * matched > all;
    }
}

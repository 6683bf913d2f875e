package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Decision;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Rail;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads from diffs alone whether an edit takes an earlier fix back, or brings back one that was taken back. */
public final class Undoing {
    private final List<Footprint> history;

    /** Every fix that the loop has pushed, oldest first. */
    public Undoing(List<Footprint> history) {
        this.history = history;
    }

    /** Why a fixer's edit for these findings must not be committed. A person's own decision stands over this. */
    public Optional<Decision> objection(List<Finding> findings, List<FileDiff> edit) {
        if (findings.stream().allMatch(finding -> finding.past().ruled())) {
            return Optional.empty();
        }
        return history.stream()
                .flatMap(fix -> {
                    if (fix.stands()) {
                        return undoes(edit, fix)
                                ? Stream.of(bothSides("undo", fix, "which is still in place"))
                                : Stream.empty();
                    }
                    boolean remade = history.stream()
                            .anyMatch(other -> other.stands()
                                    && other.finding().id() == fix.finding().id());
                    return !remade && redoes(edit, fix)
                            ? Stream.of(bothSides("redo", fix, "which has since been taken back"))
                            : Stream.empty();
                })
                .reduce((earlier, later) -> later);
    }

    private static Decision bothSides(String verb, Footprint fix, String since) {
        Finding.Remark earlier = fix.finding().remark();
        return Rail.OSCILLATION.escalate(
                "The edit for this comment would %s the fix of round %d, %s, so nothing was changed. That fix, %s, answered: \"%s\" %s A person has to choose between the two."
                        .formatted(
                                verb,
                                fix.change().round(),
                                since,
                                requireNonNull(fix.change().commit()).abbreviated(),
                                Prose.clip(Prose.oneLine(earlier.body()), 400),
                                earlier.url()));
    }

    /**
     * The fixes that somebody else's pushes have taken back.
     *
     * @param theirs what those pushes did to the files that we fixed
     * @param vanished the changes whose commits they took off the branch. A squash does that too, and keeps the lines.
     */
    public List<Footprint> lost(List<FileDiff> theirs, Set<Long> vanished) {
        List<Footprint> lost = new ArrayList<>();
        for (Footprint fix : history) {
            boolean builtOnLost = lost.stream()
                    .anyMatch(earlier -> !Collections.disjoint(
                            linesOf(earlier).added(), linesOf(fix).removed()));
            boolean suspect = builtOnLost || vanished.contains(fix.change().id());
            if (fix.stands() && (undoes(theirs, fix) || (suspect && removes(theirs, fix)))) {
                lost.add(fix);
            }
        }
        return lost;
    }

    private static NetLines linesOf(Footprint fix) {
        return NetLines.of(fix.files().stream().flatMap(file -> file.hunks().stream()));
    }

    private interface HunkTest {
        boolean holds(NetLines hunk, FileDiff edit);
    }

    private boolean undoes(List<FileDiff> edit, Footprint fix) {
        // The content itself tells of a binary file, or of lines that were only put in another order.
        boolean restored = fix.files().stream()
                .allMatch(file -> edit.stream()
                        .anyMatch(other -> other.oldPath().equals(file.path())
                                && other.after().equals(file.before())));
        return restored || forMostOf(fix, edit, (hunk, file) -> !file.isDeletion() && takesBack(hunk, file));
    }

    private boolean takesBack(NetLines hunk, FileDiff edit) {
        NetLines theirs = NetLines.of(edit);
        Set<String> ours = NetLines.of(history.stream()
                        .flatMap(fix -> fix.files().stream())
                        .filter(file -> file.path().equals(edit.oldPath()))
                        .flatMap(file -> file.hunks().stream())
                        .map(each -> new FileDiff.Hunk(each.line(), List.of(), each.added())))
                .added();
        if (!hunk.removed().isEmpty()) {
            // The old lines are back, in place of this fix's or of what a later fix made of those.
            return theirs.added().containsAll(hunk.removed())
                    && (hunk.added().isEmpty() || !Collections.disjoint(theirs.removed(), ours));
        }
        // Added lines that are rewritten, or that go together with the code around them, are not taken back.
        return theirs.removed().containsAll(hunk.added())
                && edit.hunks().stream()
                        .map(NetLines::of)
                        .filter(each -> !Collections.disjoint(each.removed(), hunk.added()))
                        .allMatch(each -> each.added().isEmpty() && ours.containsAll(each.removed()));
    }

    private static boolean removes(List<FileDiff> edit, Footprint fix) {
        return forMostOf(
                fix,
                edit,
                (hunk, file) ->
                        !hunk.added().isEmpty() && NetLines.of(file).removed().containsAll(hunk.added()));
    }

    private static boolean redoes(List<FileDiff> edit, Footprint fix) {
        return forMostOf(fix, edit, (hunk, file) -> NetLines.of(file).includes(hunk));
    }

    /** By lines, so that dropping an import that a fix once needed is not taken for undoing it. */
    private static boolean forMostOf(Footprint fix, List<FileDiff> edit, HunkTest test) {
        int all = 0;
        int hit = 0;
        for (FileDiff file : fix.files()) {
            for (FileDiff.Hunk hunk : file.hunks()) {
                NetLines lines = NetLines.of(hunk);
                all += lines.size();
                hit += edit.stream().anyMatch(other -> other.oldPath().equals(file.path()) && test.holds(lines, other))
                        ? lines.size()
                        : 0;
            }
        }
        return 2 * hit > all;
    }
}

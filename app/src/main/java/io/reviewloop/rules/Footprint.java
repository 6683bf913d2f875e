package io.reviewloop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Change;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Patch;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The part of a round's commit that answers one finding. */
public record Footprint(Finding finding, Change change, List<FileDiff> files) {
    /** Whether the finding's fix is the one in this change, and has not been reverted or dropped. */
    public boolean stands() {
        return change.stands() && finding.isIn(change);
    }

    /** Each hunk goes to the nearest finding in its file. A finding with no hunk in its own file gets those of no finding. */
    public static List<Footprint> in(Change change, Patch patch, Ledger ledger) {
        return in(
                change,
                patch,
                ledger.findings(finding ->
                        finding.isIn(change) || Objects.equals(finding.past().undoneChange(), change.id())));
    }

    /** For a change that answers exactly these findings. */
    public static List<Footprint> in(Change change, Patch patch, List<Finding> findings) {
        List<FileDiff> files = patch.files();
        List<FileDiff> unclaimed = files.stream()
                .filter(file -> findings.stream().noneMatch(finding -> isIn(finding, file)))
                .toList();
        return findings.stream()
                .map(finding -> new Footprint(
                        finding,
                        change,
                        files.stream()
                                .filter(file -> isIn(finding, file))
                                .findFirst()
                                .map(file -> List.of(share(finding, file, findings)))
                                .orElse(unclaimed.isEmpty() ? files : unclaimed)))
                .toList();
    }

    private static boolean isIn(Finding finding, FileDiff file) {
        return finding.remark().path().equals(file.path());
    }

    private static FileDiff share(Finding finding, FileDiff file, List<Finding> all) {
        List<FileDiff.Hunk> nearest = file.hunks().stream()
                .filter(hunk -> all.stream()
                        .noneMatch(other -> isIn(other, file) && distance(hunk, other) < distance(hunk, finding)))
                .toList();
        // Two findings can share one hunk.
        return file.with(
                nearest.isEmpty()
                        ? file.hunks().stream().min(Comparator.comparingInt(hunk -> distance(hunk, finding))).stream()
                                .toList()
                        : nearest);
    }

    private static int distance(FileDiff.Hunk hunk, Finding finding) {
        return hunk.distanceTo(requireNonNullElse(finding.remark().line(), 1));
    }
}

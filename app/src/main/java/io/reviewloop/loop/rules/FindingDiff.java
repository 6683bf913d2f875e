package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.review.Finding;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.Patch;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;

/** The part of a round's commit that answers one finding. */
public record FindingDiff(Finding finding, Change change, List<FileDiff> files) {
    /** Whether the finding's current fix is the one in this change, and has not been reverted or dropped. */
    public boolean isInPlace() {
        return change.isUnrevertedFix() && change.includes(finding);
    }

    /** Assigns each hunk to the nearest finding. A finding whose file is unchanged gets the unclaimed files. */
    public static List<FindingDiff> splitByFinding(Change change, Patch patch, StoredLoop stored) {
        return splitByFinding(
                change,
                patch,
                stored.findings(finding -> change.includes(finding)
                        || Objects.equals(finding.priorState().undoneChange(), change.id())));
    }

    /** Splits a change that answers exactly these findings. */
    public static List<FindingDiff> splitByFinding(Change change, Patch patch, List<Finding> findings) {
        List<FileDiff> files = patch.files();
        List<FileDiff> unclaimed = files.stream()
                .filter(file -> findings.stream().noneMatch(finding -> isInFile(finding, file)))
                .toList();
        return findings.stream()
                .map(finding -> new FindingDiff(
                        finding,
                        change,
                        files.stream()
                                .filter(file -> isInFile(finding, file))
                                .findFirst()
                                .map(file -> List.of(hunksFor(finding, file, findings)))
                                .orElse(unclaimed.isEmpty() ? files : unclaimed)))
                .toList();
    }

    private static boolean isInFile(Finding finding, FileDiff file) {
        return finding.remark().path().equals(file.path());
    }

    private static FileDiff hunksFor(Finding finding, FileDiff file, List<Finding> all) {
        // Fixes in other places are left out, or they would hide that the commented one was undone.
        List<FileDiff.Hunk> nearest = file.hunks().stream()
                .filter(hunk -> !SameFaultRules.isElsewhere(hunk, finding))
                .filter(hunk -> all.stream()
                        .noneMatch(other -> isInFile(other, file) && distance(hunk, other) < distance(hunk, finding)))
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

package io.reviewloop.loop.rules;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.PullRequestScope;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FixDetails.OtherPlace;
import io.reviewloop.workspace.FileDiff;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules for the other places in which a fixer says that it fixed a finding's fault. */
public final class SameFaultRules {
    /** A fix may insert a check just above or below the faulty line. */
    private static final int NEAR_LINES = 2;

    /** Anything longer is more than one instance of a fault, so the rest counts as drift. */
    private static final int MAX_GROWTH = 10;

    private SameFaultRules() {}

    /**
     * Keeps the places that are on a line that the pull request changed, and that the edit changed too.
     *
     * @param line the finding's own line, if it has one
     * @param pullRequest the diff that leads to the tree on which the edit was made
     */
    public static List<OtherPlace> confirm(
            List<OtherPlace> claimed,
            String path,
            @Nullable Integer line,
            List<FileDiff> pullRequest,
            List<FileDiff> edit) {
        List<OtherPlace> confirmed = new ArrayList<>();
        Set<Map.Entry<String, FileDiff.Hunk>> counted = new HashSet<>();
        for (OtherPlace place : claimed.stream().distinct().toList()) {
            Integer ownLine = place.path().equals(path) ? line : null;
            boolean inPullRequest = filesAt(place, pullRequest)
                    .anyMatch(file -> file.addedLines().containsKey(place.line()));
            if (!inPullRequest || Integer.valueOf(place.line()).equals(ownLine)) {
                continue;
            }
            filesAt(place, edit)
                    .flatMap(file -> file.hunks().stream())
                    // An edit at the comment proves nothing about the lines beside it.
                    .filter(hunk -> isAtFinding(hunk, ownLine) ? replaces(hunk, place) : isNear(hunk, place))
                    .min(Comparator.comparingInt(hunk -> hunk.distanceTo(place.line())))
                    .ifPresent(hunk -> {
                        boolean counts = !isAtFinding(hunk, ownLine) && counted.add(Map.entry(place.path(), hunk));
                        int growth =
                                counts ? hunk.added().size() - hunk.removed().size() : 0;
                        confirmed.add(
                                new OtherPlace(place.path(), place.line(), Math.max(0, Math.min(growth, MAX_GROWTH))));
                    });
        }
        return confirmed;
    }

    private static Stream<FileDiff> filesAt(OtherPlace place, List<FileDiff> files) {
        return files.stream().filter(file -> file.path().equals(place.path()));
    }

    private static boolean isAtFinding(FileDiff.Hunk hunk, @Nullable Integer line) {
        return line != null && hunk.distanceTo(line) == 0;
    }

    private static boolean replaces(FileDiff.Hunk hunk, OtherPlace place) {
        return !hunk.removed().isEmpty() && hunk.distanceTo(place.line()) == 0;
    }

    private static boolean isNear(FileDiff.Hunk hunk, OtherPlace place) {
        return hunk.distanceTo(place.line()) <= NEAR_LINES;
    }

    /** Whether the hunk fixes the finding's fault in another place than the finding's own. */
    static boolean isElsewhere(FileDiff.Hunk hunk, Finding finding) {
        return !isAtFinding(hunk, finding.remark().line())
                && finding.fixDetails().alsoFixed().stream()
                        .anyMatch(place -> place.path().equals(finding.remark().path()) && isNear(hunk, place));
    }

    /** The lines that these changes added in other places. They repair the author's own lines, so they are not drift. */
    static int growth(StoredLoop stored, List<Change> changes) {
        return changes.stream()
                .flatMap(change -> stored.findings(change::includes).stream()
                        .flatMap(finding -> finding.fixDetails().alsoFixed().stream())
                        .distinct())
                .filter(place -> !PullRequestScope.isTestOrChangelog(place.path()))
                .mapToInt(OtherPlace::growth)
                .sum();
    }
}

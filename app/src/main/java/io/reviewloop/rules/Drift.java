package io.reviewloop.rules;

import io.reviewloop.model.Change;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Recap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The evidence for a recap: what our commits did, set against the diff that the pull request had before them. */
public final class Drift {
    /** Below this, even doubling a small pull request is an ordinary review's worth of change. */
    private static final int ALWAYS_ALLOWED_LINES = 50;

    private Drift() {}

    public static List<Recap.Signal> signals(List<FileStat> original, List<Change> pushes) {
        List<FileStat> ours =
                pushes.stream().flatMap(push -> push.files().stream()).toList();
        return List.of(unrelatedChanges(original, ours), swellingDiff(original, ours));
    }

    private static Recap.Signal unrelatedChanges(List<FileStat> original, List<FileStat> ours) {
        Set<String> scope = original.stream().map(FileStat::path).collect(Collectors.toSet());
        List<String> outside = ours.stream()
                .map(FileStat::path)
                .distinct()
                .filter(path -> !scope.contains(path))
                .toList();
        String evidence = outside.isEmpty()
                ? "Our commits touched no file outside the original diff."
                : "Our commits touched %s outside the original diff: %s."
                        .formatted(Prose.count(outside.size(), "file"), Prose.clip(String.join(", ", outside), 300));
        return new Recap.Signal("unrelated-changes", !outside.isEmpty(), evidence);
    }

    private static Recap.Signal swellingDiff(List<FileStat> original, List<FileStat> ours) {
        int before = original.stream().mapToInt(FileStat::lines).sum();
        int growth =
                ours.stream().mapToInt(file -> file.added() - file.removed()).sum();
        return new Recap.Signal(
                "swelling-diff",
                growth > Math.max(before, ALWAYS_ALLOWED_LINES),
                "Our commits added %s net to an original diff of %s."
                        .formatted(Prose.count(Math.max(growth, 0), "line"), Prose.count(before, "line")));
    }
}

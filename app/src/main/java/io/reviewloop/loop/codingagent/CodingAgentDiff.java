package io.reviewloop.loop.codingagent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.git.GitMirror;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The changes that the coding agent actually made between two trees. */
record CodingAgentDiff(GitMirror mirror, TreeId before, TreeId after) {
    private static final long MAX_FILE_BYTES = 1024 * 1024;

    FixAttributionRules.Evidence evidenceFor(List<Worker.Assignment> assignments) {
        Set<String> files =
                mirror.stats(before, after).stream().map(FileStat::path).collect(Collectors.toSet());
        Set<Long> locationChanged = assignments.stream()
                .filter(each -> files.contains(each.finding().remark().path()) && changesLocationOf(each))
                .map(each -> each.finding().id())
                .collect(Collectors.toSet());
        return new FixAttributionRules.Evidence(files, locationChanged);
    }

    private boolean changesLocationOf(Worker.Assignment assignment) {
        Finding.Remark remark = assignment.finding().remark();
        return Optional.ofNullable(assignment.anchor())
                .map(ReviewThread.Anchor::lines)
                .or(() -> Optional.ofNullable(remark.line()).map(line -> new ReviewThread.Lines(line, line)))
                .filter(lines -> FixAttributionRules.changesNear(
                        lines, readFile(mirror, before, remark.path()), readFile(mirror, after, remark.path())))
                .isPresent();
    }

    /** Returns an empty string for a file that is missing or too large. */
    static String readFile(GitMirror mirror, TreeIsh tree, String path) {
        return mirror.sizeOf(tree, path)
                .filter(size -> size <= MAX_FILE_BYTES)
                .flatMap(size -> mirror.read(tree, path))
                .map(content -> new String(content, UTF_8))
                .orElse("");
    }
}

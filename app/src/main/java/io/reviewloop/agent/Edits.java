package io.reviewloop.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.TreeId;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Mirror;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What the agent really changed, from one tree to another. */
record Edits(Mirror mirror, TreeId before, TreeId after) {
    private static final long LARGEST_FILE = 1024 * 1024;

    Attribution.Evidence about(List<Worker.Assignment> assignments) {
        Set<String> files =
                mirror.stats(before, after).stream().map(FileStat::path).collect(Collectors.toSet());
        return new Attribution.Evidence(
                files,
                assignments.stream()
                        .filter(assignment ->
                                files.contains(assignment.finding().remark().path()) && reach(assignment))
                        .map(assignment -> assignment.finding().id())
                        .collect(Collectors.toSet()));
    }

    private boolean reach(Worker.Assignment assignment) {
        Finding.Remark remark = assignment.finding().remark();
        return Optional.ofNullable(assignment.anchor())
                .map(ReviewThread.Anchor::lines)
                .or(() -> Optional.ofNullable(remark.line()).map(line -> new ReviewThread.Lines(line, line)))
                .filter(lines -> Attribution.changesNear(
                        lines, text(mirror, before, remark.path()), text(mirror, after, remark.path())))
                .isPresent();
    }

    /** Empty for a file that is missing or huge. */
    static String text(Mirror mirror, TreeIsh tree, String path) {
        return mirror.sizeOf(tree, path)
                .filter(size -> size <= LARGEST_FILE)
                .flatMap(size -> mirror.read(tree, path))
                .map(content -> new String(content, UTF_8))
                .orElse("");
    }
}

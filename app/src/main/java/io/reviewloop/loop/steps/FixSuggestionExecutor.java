package io.reviewloop.loop.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.events.ChangeEvent;
import io.reviewloop.loop.rules.FindingDiff;
import io.reviewloop.loop.rules.FixSuggestionBuilder;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.review.Decision;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.Patch;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Stores a change that we may not push in the decisions of its findings, so that their replies show it. */
@Component
record FixSuggestionExecutor(LoopDatabase database) {
    void offer(StepContext context, Change change) {
        context.branch().requireCommit(change.baseOid());
        Patch patch = database.changes().getPatch(change);
        List<FindingDiff> fixes = FindingDiff.splitByFinding(change, patch, context.stored());
        Map<Long, Decision> offers = fixes.stream()
                .collect(Collectors.toMap(
                        fix -> fix.finding().id(), fix -> offer(context, withUnassignedFiles(fix, fixes, patch))));
        database.record(context.loop(), new ChangeEvent.Offered(change.id(), offers));
    }

    /** A changed file without a comment, such as a test, may belong to any of the fixes, so every fix includes it. */
    private static FindingDiff withUnassignedFiles(FindingDiff fix, List<FindingDiff> all, Patch patch) {
        Set<String> assignedPaths = all.stream()
                .flatMap(each -> each.files().stream())
                .map(FileDiff::path)
                .collect(Collectors.toSet());
        Stream<FileDiff> unassigned = patch.files().stream().filter(file -> !assignedPaths.contains(file.path()));
        return new FindingDiff(
                fix.finding(),
                fix.change(),
                Stream.concat(fix.files().stream(), unassigned).toList());
    }

    private static Decision offer(StepContext context, FindingDiff fix) {
        ReviewThread.Lines range = context.snapshot()
                .threadOf(fix.finding())
                .map(ReviewThread::anchor)
                .map(ReviewThread.Anchor::lines)
                .orElse(null);
        List<String> lines = range == null
                ? List.of()
                : context.mirror()
                        .read(fix.change().baseOid(), fix.finding().remark().path())
                        .map(content -> new String(content, UTF_8)
                                .lines()
                                .limit(range.last())
                                .skip(range.first() - 1L)
                                .toList())
                        .orElse(List.of());
        return FixSuggestionBuilder.of(fix, range, lines);
    }
}

package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Patch;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.rules.Footprint;
import io.reviewloop.rules.Offers;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Puts a change that we may not push into the decisions of its findings, whose replies then show it. */
@Component
record Offering(Store store) {
    void offer(Context context, Change change) {
        context.branch().require(change.baseOid());
        Patch patch = store.changes().patchOf(change);
        List<Footprint> fixes = Footprint.in(change, patch, context.ledger());
        Map<Finding, Decision> offers = fixes.stream()
                .collect(Collectors.toMap(Footprint::finding, fix -> offer(context, withTheRest(fix, fixes, patch))));
        store.fenced(context.loop(), () -> {
            store.changes().markOffered(change);
            offers.forEach((finding, decision) -> {
                store.findings().clearFix(finding.id());
                store.findings().decide(finding.id(), decision);
            });
        });
    }

    /** A caller or a test that no comment sits on may be part of any of the fixes, and none is whole without its part. */
    private static Footprint withTheRest(Footprint fix, List<Footprint> all, Patch patch) {
        Set<String> placed = all.stream()
                .flatMap(each -> each.files().stream())
                .map(FileDiff::path)
                .collect(Collectors.toSet());
        Stream<FileDiff> rest = patch.files().stream().filter(file -> !placed.contains(file.path()));
        return new Footprint(
                fix.finding(),
                fix.change(),
                Stream.concat(fix.files().stream(), rest).toList());
    }

    private static Decision offer(Context context, Footprint fix) {
        ReviewThread.Lines range = context.snapshot()
                .threadOf(fix.finding())
                .map(ReviewThread::anchor)
                .map(ReviewThread.Anchor::lines)
                .orElse(null);
        List<String> lines = range == null
                ? List.of()
                : context.base()
                        .mirror()
                        .read(fix.change().baseOid(), fix.finding().remark().path())
                        .map(content -> new String(content, UTF_8)
                                .lines()
                                .limit(range.last())
                                .skip(range.first() - 1L)
                                .toList())
                        .orElse(List.of());
        return Offers.of(fix, range, lines);
    }
}

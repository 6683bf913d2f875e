package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.rules.Footprint;
import io.reviewloop.rules.Offers;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.stereotype.Component;

/** Puts a change that we may not push into the decisions of its findings, whose replies then show it. */
@Component
record Offering(Store store) {
    void offer(Context context, Change change) {
        context.branch().require(change.baseOid());
        Map<Finding, Decision> offers = Footprint.in(change, store.changes().patchOf(change), context.ledger()).stream()
                .collect(Collectors.toMap(Footprint::finding, fix -> offer(context, fix)));
        store.fenced(context.loop(), () -> {
            store.changes().markOffered(change);
            offers.forEach((finding, decision) -> {
                store.findings().clearFix(finding.id());
                store.findings().decide(finding.id(), decision);
            });
        });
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

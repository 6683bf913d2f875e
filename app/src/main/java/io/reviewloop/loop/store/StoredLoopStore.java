package io.reviewloop.loop.store;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.QueryResults;
import io.reviewloop.platform.database.SqlClient;
import io.reviewloop.review.Finding;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Reads all that is stored about a loop. A pass does that before each step, so it takes one round trip. */
@Component
public record StoredLoopStore(SqlClient sql, SpendingStore spending) {
    StoredLoop load(Loop loop) {
        return load(loop.id(), List.of(), rows -> Optional.of(loop)).orElseThrow();
    }

    /**
     * Locks the loop's row before it reads the other tables, so that no writer is half-way through them.
     *
     * @param before other statements to send in the same round trip
     */
    Optional<StoredLoop> lockAndLoad(long id, Query<?>... before) {
        Query<Loop> row = LoopStore.locking(id);
        return load(id, Lists.concat(List.of(before), List.of(row)), rows -> rows.optional(row));
    }

    /** Like {@link #lockAndLoad}, but reads only the loop's row and these findings. */
    Optional<StoredLoop> lockAndLoadFindings(long id, long[] findingIds) {
        Query<Loop> row = LoopStore.locking(id);
        Query<Finding> findings = FindingStore.withIds(id, findingIds);
        QueryResults rows = sql.queryTogether(row, findings);
        return rows.optional(row).map(loop -> StoredLoop.of(loop, rows.list(findings)));
    }

    private Optional<StoredLoop> load(long id, List<Query<?>> before, Function<QueryResults, Optional<Loop>> loopIn) {
        var reviews = ReviewStore.ofLoop(id);
        var requests = ReviewStore.requestsOfLoop(id);
        var findings = FindingStore.ofLoop(id);
        var changes = ChangeStore.ofLoop(id);
        var recaps = RecapStore.ofLoop(id);
        var approved = ProposalStore.approvedOfLoop(id);
        var openIntent = IntentStore.openOfLoop(id);
        var receipts = SlashCommandReceiptStore.ofLoop(id);
        var spent = spending.spentBy(id);
        List<Query<?>> parts =
                List.of(reviews, requests, findings, changes, recaps, approved, openIntent, receipts, spent);
        QueryResults rows = sql.queryTogether(Lists.concat(before, parts).toArray(Query<?>[]::new));
        return loopIn.apply(rows)
                .map(loop -> new StoredLoop(
                        loop,
                        rows.list(reviews),
                        rows.list(requests),
                        rows.list(findings),
                        rows.list(changes),
                        rows.list(recaps),
                        rows.list(approved),
                        rows.optional(openIntent).orElse(null),
                        rows.list(receipts),
                        rows.single(spent)));
    }
}

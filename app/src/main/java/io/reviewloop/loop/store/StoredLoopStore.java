package io.reviewloop.loop.store;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.database.QueryResults;
import io.reviewloop.platform.database.SqlClient;
import org.springframework.dao.support.DataAccessUtils;
import org.springframework.stereotype.Component;

/** Reads all that is stored about a loop. A pass does that before each step, so it takes one round trip. */
@Component
public record StoredLoopStore(SqlClient sql, SpendingStore spending) {
    StoredLoop load(Loop loop) {
        long id = loop.id();
        var reviews = ReviewStore.ofLoop(id);
        var requests = ReviewStore.requestsOfLoop(id);
        var findings = FindingStore.ofLoop(id);
        var changes = ChangeStore.ofLoop(id);
        var recaps = RecapStore.ofLoop(id);
        var approved = ProposalStore.approvedOfLoop(id);
        var openIntent = IntentStore.openOfLoop(id);
        var receipts = SlashCommandReceiptStore.ofLoop(id);
        var spent = spending.spentBy(loop);
        QueryResults rows =
                sql.queryTogether(reviews, requests, findings, changes, recaps, approved, openIntent, receipts, spent);
        return new StoredLoop(
                loop,
                rows.list(reviews),
                rows.list(requests),
                rows.list(findings),
                rows.list(changes),
                rows.list(recaps),
                rows.list(approved),
                DataAccessUtils.singleResult(rows.list(openIntent)),
                rows.list(receipts),
                rows.single(spent));
    }
}

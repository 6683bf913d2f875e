package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Problem;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Says which of our changes are to be reverted. Callers hold the loop's row. */
@Component
public record RevertOrders(Store store) {
    /** Whatever was prepared was made for a branch that keeps those changes, or loses others. */
    public void place(Ledger ledger, Predicate<Change> which) {
        if (ledger.isPushUnconfirmed()) {
            throw Problem.conflict(
                    "A push is under way, and may be on the branch already. Let the loop find that out first; resume it if it is not running.");
        }
        ledger.changes(Change.State.PREPARED).forEach(change -> store.changes().discard(ledger.loop(), change));
        ledger.standingFixes()
                .forEach(change -> store.changes()
                        .setFate(change.id(), which.test(change) ? Change.Fate.TO_REVERT : Change.Fate.STANDING));
    }

    public void cancel(Ledger ledger) {
        if (ledger.standingFixes().stream().anyMatch(change -> change.fate() == Change.Fate.TO_REVERT)) {
            place(ledger, change -> false);
        }
    }
}

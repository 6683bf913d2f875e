package io.reviewloop.loop.steps;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import java.util.function.Predicate;
import org.springframework.stereotype.Component;

/** Marks which of our changes are to be reverted. The caller must hold the lock on the loop's row. */
@Component
public record RevertScheduler(LoopDatabase database) {
    /**
     * Also discards any prepared change, because it was made on the assumption that other changes, or none, would be
     * reverted.
     */
    public void schedule(StoredLoop stored, Predicate<Change> shouldRevert) {
        if (stored.isPushUnconfirmed()) {
            throw Problem.conflict(
                    "A push is under way, and may be on the branch already. Let the loop find that out first; resume it if it is not running.");
        }
        stored.changes(Change.State.PREPARED)
                .forEach(change -> database.changes().discard(stored.loop(), change));
        stored.unrevertedFixes()
                .forEach(change -> database.changes()
                        .setFate(
                                change.id(),
                                shouldRevert.test(change)
                                        ? Change.RevertState.TO_REVERT
                                        : Change.RevertState.STANDING));
    }

    public void cancel(StoredLoop stored) {
        if (stored.unrevertedFixes().stream()
                .anyMatch(change -> change.revertState() == Change.RevertState.TO_REVERT)) {
            schedule(stored, change -> false);
        }
    }
}

package io.reviewloop.facade;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Problem;
import io.reviewloop.text.Mailbox;
import java.io.ByteArrayOutputStream;
import java.util.HashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Gives out a loop's work for git to apply. */
@Service
public class PatchService {

    private final Store store;
    private final Permits permits;

    PatchService(Store store, Permits permits) {
        this.store = store;
        this.permits = permits;
    }

    /** Our commits of these rounds, or with none named, the verified fixes that have not been pushed. */
    public Patch get(Requester who, long loopId, @Nullable List<Integer> rounds) {
        List<Change> changes = store.changes().of(permits.read(who, loopId).id());
        return rounds == null ? unpushed(loopId, changes) : mailbox(changes, rounds);
    }

    private Patch unpushed(long loopId, List<Change> changes) {
        return Lists.last(changes)
                .filter(Change::isUnpushed)
                .map(store.changes()::patchOf)
                .orElseThrow(() -> Problem.notFound(
                        "Loop %d has no fixes waiting to be pushed. Its rounds list the commits that it pushed."
                                .formatted(loopId)));
    }

    /** Both git am and git apply read a mailbox. */
    private Patch mailbox(List<Change> changes, List<Integer> rounds) {
        List<Change> pushed = changes.stream().filter(Change::isPushedFix).toList();
        List<Integer> ours = pushed.stream().map(Change::round).distinct().toList();
        if (rounds.isEmpty() || !new HashSet<>(ours).containsAll(rounds)) {
            throw Problem.invalid("rounds must name rounds in which ReviewLoop pushed: %s.".formatted(ours));
        }
        var mailbox = new ByteArrayOutputStream();
        for (Change change : pushed) {
            if (rounds.contains(change.round())) {
                mailbox.writeBytes(Mailbox.heading(change).getBytes(UTF_8));
                mailbox.writeBytes(store.changes().patchOf(change).bytes());
            }
        }
        return new Patch(mailbox.toByteArray());
    }
}

package io.reviewloop.facade;

import io.reviewloop.access.Requester;
import io.reviewloop.ledger.FixerResults;
import io.reviewloop.ledger.Store;
import io.reviewloop.loop.RevertOrders;
import io.reviewloop.loop.Runs;
import io.reviewloop.loop.Views;
import io.reviewloop.loop.Waker;
import io.reviewloop.model.Change;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.model.Problem;
import io.reviewloop.model.ProposalView;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** The part of the facade through which people approve or reject a round. */
@Service
public class ProposalService {

    private final Store store;
    private final Runs runs;
    private final Lookups lookups;
    private final RevertOrders reverts;
    private final Views views;
    private final Waker waker;
    private final Permits permits;
    private final FixerResults fixerResults;

    ProposalService(
            Store store,
            Runs runs,
            Lookups lookups,
            RevertOrders reverts,
            Views views,
            Waker waker,
            Permits permits,
            FixerResults fixerResults) {
        this.fixerResults = fixerResults;
        this.store = store;
        this.runs = runs;
        this.lookups = lookups;
        this.reverts = reverts;
        this.views = views;
        this.waker = waker;
        this.permits = permits;
    }

    /** What waits for approval, or what a dry run would have written. */
    public ProposalView get(Requester who, long loopId) {
        return Optional.ofNullable(permits.read(who, loopId).status().proposalId())
                .map(store.proposals()::view)
                .orElseThrow(() -> Problem.notFound(
                        "Loop %d has no proposal. It has one while its proposalId is set.".formatted(loopId)));
    }

    public LoopView approve(Requester who, long loopId, String proposalId) {
        // The rules would not act on a lapsed approval anyway. Asking GitHub now lets the person know at once.
        Loop loop = awaiting(permits.write(who, loopId), proposalId);
        if (lookups.headOf(loop)
                .filter(head -> !head.equals(store.proposals().view(proposalId).headOid()))
                .isPresent()) {
            waker.wake(loopId);
            throw Problem.conflict(
                    "That proposal has lapsed: the head has moved since. A new one follows; look at it before you approve.");
        }
        Loop approved = store.inTransaction(() -> {
            Loop locked = awaiting(runs.lock(loopId), proposalId);
            store.proposals().approve(proposalId);
            store.journal().add(loopId, who.did("Approved the round.").with("proposal", proposalId));
            return runs.goOn(locked, "Approved by a person.");
        });
        waker.wakeDue();
        return views.of(approved);
    }

    public LoopView reject(Requester who, long loopId, String proposalId) {
        permits.write(who, loopId);
        return views.of(store.inTransaction(() -> {
            Loop loop = awaiting(runs.lock(loopId), proposalId);
            store.journal().add(loopId, who.did("Rejected the round.").with("proposal", proposalId));
            reverts.cancel(store.ledger(loop));
            fixerResults.forget(loopId);
            store.ledger(loop)
                    .changes(Change.State.PREPARED)
                    .forEach(change -> store.changes().discard(loop, change));
            store.proposals()
                    .view(proposalId)
                    .replies()
                    .forEach(reply -> store.findings().forgetJudgement(reply.findingId()));
            return runs.halt(
                    loop,
                    LoopState.PAUSED,
                    "A person rejected the proposal, and nothing of it was written. Resume to have it worked out again.");
        }));
    }

    private static Loop awaiting(Loop loop, String proposalId) {
        if (loop.status().state() != LoopState.AWAITING_APPROVAL) {
            throw Problem.conflict(
                    "Loop %d is %s, so that proposal has lapsed or was dealt with. Wait until the loop awaits approval again."
                            .formatted(loop.id(), loop.status().state()));
        }
        if (!proposalId.equals(loop.status().proposalId())) {
            throw Problem.conflict(
                    "That proposal has lapsed, or its id is mistyped: another is pending. Look at that one, and answer it.");
        }
        return loop;
    }
}

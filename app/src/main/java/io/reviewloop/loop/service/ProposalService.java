package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.ProposalView;
import io.reviewloop.loop.events.ManualActions;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.steps.LoopLifecycle;
import io.reviewloop.loop.steps.LoopViewFactory;
import io.reviewloop.loop.store.FixerResultStore;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Problem;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Service;

/** Lets people view, approve and reject a round's proposal. */
@Service
public record ProposalService(
        LoopDatabase database,
        LoopLifecycle lifecycle,
        PullRequestLookup lookups,
        LoopViewFactory views,
        PassScheduler scheduler,
        LoopAuthorizer authorizer,
        FixerResultStore fixerResults) {

    /** Returns the proposal that waits for approval, or what a dry run would have written. */
    public ProposalView get(Requester requester, long loopId) {
        return Optional.ofNullable(
                        authorizer.requireRead(requester, loopId).status().proposalId())
                .map(database.proposals()::getView)
                .orElseThrow(() -> Problem.notFound(
                        "Loop %d has no proposal. It has one while its proposalId is set.".formatted(loopId)));
    }

    public LoopView approve(Requester requester, long loopId, String proposalId) {
        // The rules would ignore an approval of an expired proposal anyway. Checking the head now tells the person
        // immediately.
        Loop loop = requirePendingProposal(authorizer.requireWrite(requester, loopId), proposalId);
        if (lookups.findHead(loop)
                .filter(head ->
                        !head.equals(database.proposals().getView(proposalId).headOid()))
                .isPresent()) {
            scheduler.wake(loopId);
            throw Problem.conflict(
                    "That proposal has expired, because the branch has a new commit. A new one follows; look at it before you approve.");
        }
        Loop approved = database.inTransaction(() -> {
            Loop locked = requirePendingProposal(lifecycle.lock(loopId), proposalId);
            database.proposals().approve(proposalId);
            database.audit(loopId, requester.auditEvent("Approved the round.").with("proposal", proposalId));
            return lifecycle.continueRun(locked, "Approved by a person.");
        });
        scheduler.wakeDue();
        return views.of(approved);
    }

    public LoopView reject(Requester requester, long loopId, String proposalId) {
        authorizer.requireWrite(requester, loopId);
        return views.of(database.inTransaction(() -> {
            Loop loop = requirePendingProposal(lifecycle.lock(loopId), proposalId);
            database.audit(loopId, requester.auditEvent("Rejected the round.").with("proposal", proposalId));

            fixerResults.deleteByLoop(loopId);
            List<Long> findingIds = database.proposals().getView(proposalId).replies().stream()
                    .map(ProposalView.Reply::findingId)
                    .toList();
            database.recordUnfenced(loopId, ManualActions.rejectProposal(database.load(loop), findingIds));
            return lifecycle.changeState(loop, LoopState.PAUSED, new Cause.ProposalRejected());
        }));
    }

    private static Loop requirePendingProposal(Loop loop, String proposalId) {
        if (loop.status().state() != LoopState.AWAITING_APPROVAL) {
            throw Problem.conflict(
                    "The loop of %s is %s, so that proposal has expired or was dealt with. Wait until the loop awaits approval again."
                            .formatted(loop.ref(), loop.status().state().words()));
        }
        if (!proposalId.equals(loop.status().proposalId())) {
            throw Problem.conflict(
                    "That proposal has expired or does not exist: another is pending. Look at that one, and answer it.");
        }
        return loop;
    }
}

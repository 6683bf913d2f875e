package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNull;

import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Observation;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.review.ReviewRequest;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Groups the stores that hold a loop's data, and runs transactions across them. */
@Component
public record LoopDatabase(
        LoopStore loops,
        LoopScheduleStore loopScheduleStore,
        ReviewStore reviews,
        FindingStore findings,
        ChangeStore changes,
        RecapStore recaps,
        ProposalStore proposals,
        IntentStore intents,

        SlashCommandReceiptStore receipts,
        SpendingStore spending,
        AuditRecordStore auditRecords,
        TransactionTemplate transactions) {

    /** Thrown when a person or another node has taken over the loop since this pass claimed it. */
    public static final class SupersededException extends RuntimeException {
        SupersededException(long loopId) {
            super("Loop " + loopId + " has moved on");
        }
    }

    public StoredLoop load(Loop loop) {
        long id = loop.id();
        return new StoredLoop(
                loop,
                reviews.findByLoop(id),
                reviews.findRequestsByLoop(id),
                findings.findByLoop(id),
                changes.findByLoop(id),
                recaps.findByLoop(id),
                proposals.findApproved(id),
                intents.findOpenIntent(id).orElse(null),
                receipts.findByLoop(id),
                spending.getSpent(loop));
    }

    /** Reloads the stored loop for the pass that claimed it. */
    public StoredLoop reload(Loop claimed) {
        return inTransaction(() -> load(lock(claimed)));
    }

    /** Reloads only the loop's own row for the pass that claimed it. */
    public Loop reloadLoopRow(Loop claimed) {
        return inTransaction(() -> lock(claimed));
    }

    /**
     * Runs the writes in one transaction, unless the pass has been superseded. This stops a node that resumes after
     * being frozen.
     */
    public void runFenced(Loop claimed, Runnable writes) {
        transactions.executeWithoutResult(transaction -> {
            lock(claimed);
            writes.run();
        });
    }

    public <T> T callFenced(Loop claimed, Supplier<T> write) {
        return inTransaction(() -> {
            lock(claimed);
            return write.get();
        });
    }

    public <T> T inTransaction(Supplier<T> work) {
        return requireNonNull(transactions.execute(transaction -> work.get()));
    }

    private Loop lock(Loop claimed) {
        return loops.lock(claimed.id())
                .filter(loop -> loop.version() == claimed.version())
                .orElseThrow(() -> new SupersededException(claimed.id()));
    }

    public void recordObservations(Loop claimed, List<Observation> observations, Instant now) {
        runFenced(claimed, () -> observations.forEach(observation -> recordObservations(claimed, observation, now)));
    }

    private void recordObservations(Loop loop, Observation observation, Instant now) {
        if (observation instanceof Observation.NewReview seen) {
            reviews.add(loop.id(), seen.review());
            spending.settle(loop, seen.index(), seen.dollars());
        } else if (observation instanceof Observation.TrackingChanged seen) {
            loops.setSighting(loop.id(), seen.tracking());
        } else if (observation instanceof Observation.Renamed renamed) {
            loops.rename(loop.id(), renamed.pullRequest());
        } else if (observation instanceof Observation.Reopened reopened) {
            findings.reopenForTriage(reopened.findingId(), reopened.note());
        } else if (observation instanceof Observation.RequestByOthers request) {
            reviews.addRequest(loop, request.headOid(), request.knownReviews(), ReviewRequest.Outcome.BY_OTHERS, now);
        } else if (observation instanceof Observation.RequestAccepted taken) {
            reviews.settleRequest(taken.requestId(), new ReviewRequest.Result(ReviewRequest.Outcome.TAKEN, null));
        } else if (observation instanceof Observation.NewFinding finding) {
            findings.add(loop.id(), finding);
        } else if (observation instanceof Observation.ThreadStateChanged change) {
            findings.setThreadStatus(change.findingId(), change.threadState());
        } else if (observation instanceof Observation.Resolved resolved) {
            findings.markResolved(resolved.findingId(), now);
        } else if (observation instanceof Observation.AnswerFound found) {
            findings.restoreFromMarker(found);
        } else if (observation instanceof Observation.ReplyFound reply) {
            findings.markAnswered(reply.finding(), reply.url(), now);
        } else {
            throw new IllegalArgumentException("Unhandled: " + observation);
        }
    }
}

package io.reviewloop.ledger;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Observation;
import io.reviewloop.model.ReviewRequest;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The ledger's tables, and the transactions over them. */
@Component
public record Store(
        Loops loops,
        Timers timers,
        Reviews reviews,
        Findings findings,
        Changes changes,
        Recaps recaps,
        Proposals proposals,
        Intents intents,
        Outbox outbox,
        Receipts receipts,
        Spending spending,
        Journal journal,
        TransactionTemplate transactions) {

    /** A person or another node has taken the loop since this pass claimed it. */
    public static final class Superseded extends RuntimeException {
        Superseded(long loopId) {
            super("Loop " + loopId + " has moved on");
        }
    }

    public Ledger ledger(Loop loop) {
        long id = loop.id();
        return new Ledger(
                loop,
                reviews.of(id),
                reviews.requestsOf(id),
                findings.of(id),
                changes.of(id),
                recaps.of(id),
                proposals.approved(id),
                intents.open(id).orElse(null),
                receipts.of(id),
                spending.of(loop));
    }

    /** The ledger as it is now, for the pass that claimed the loop. */
    public Ledger reload(Loop claimed) {
        return inTransaction(() -> ledger(lock(claimed)));
    }

    /** The loop's own row as it is now, for the pass that claimed it. */
    public Loop current(Loop claimed) {
        return inTransaction(() -> lock(claimed));
    }

    /** Records in one transaction, unless the pass has been superseded. A node that was only frozen stops here. */
    public void fenced(Loop claimed, Runnable writes) {
        transactions.executeWithoutResult(transaction -> {
            lock(claimed);
            writes.run();
        });
    }

    public <T> T fencedGet(Loop claimed, Supplier<T> write) {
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
                .orElseThrow(() -> new Superseded(claimed.id()));
    }

    public void record(Loop claimed, List<Observation> observations, Instant now) {
        fenced(claimed, () -> observations.forEach(observation -> record(claimed, observation, now)));
    }

    private void record(Loop loop, Observation observation, Instant now) {
        if (observation instanceof Observation.NewReview seen) {
            reviews.add(loop.id(), seen.review());
            spending.settle(loop, seen.index(), seen.dollars());
        } else if (observation instanceof Observation.NewSighting seen) {
            loops.setSighting(loop.id(), seen.sighting());
        } else if (observation instanceof Observation.Renamed renamed) {
            loops.rename(loop.id(), renamed.pullRequest());
        } else if (observation instanceof Observation.Reopened reopened) {
            findings.takeUpAgain(reopened.findingId(), reopened.note());
        } else if (observation instanceof Observation.ForeignRequest request) {
            reviews.addRequest(loop, request.headOid(), request.knownReviews(), ReviewRequest.Outcome.BY_OTHERS, now);
        } else if (observation instanceof Observation.RequestTaken taken) {
            reviews.settleRequest(taken.requestId(), new ReviewRequest.Result(ReviewRequest.Outcome.TAKEN, null));
        } else if (observation instanceof Observation.NewFinding finding) {
            findings.add(loop.id(), finding);
        } else if (observation instanceof Observation.NewStanding change) {
            findings.setStanding(change.findingId(), change.standing());
        } else if (observation instanceof Observation.Resolved resolved) {
            findings.markResolved(resolved.findingId(), now);
        } else if (observation instanceof Observation.AnswerFound found) {
            findings.adopt(found);
        } else if (observation instanceof Observation.ReplyFound reply) {
            findings.markAnswered(reply.finding(), reply.url(), now);
        } else {
            throw new IllegalArgumentException("Unhandled: " + observation);
        }
    }
}

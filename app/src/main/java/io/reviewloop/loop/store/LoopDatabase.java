package io.reviewloop.loop.store;

import static java.util.Objects.requireNonNull;

import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.guard.audit.AuditRecordStore;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.platform.database.Query;
import io.reviewloop.platform.database.TransactionAssertions;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Evidence;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.SecondOpinion;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Groups the stores that hold a loop's data, and runs transactions across them. */
@Component
public record LoopDatabase(
        LoopStore loops,
        LoopScheduleStore scheduleStore,
        ReviewStore reviews,
        FindingStore findings,
        ChangeStore changes,
        RecapStore recaps,
        ProposalStore proposals,
        IntentStore intents,

        SlashCommandReceiptStore receipts,
        SpendingStore spending,
        AuditRecordStore auditRecords,
        StoredLoopStore storedLoops,
        TransactionTemplate transactions,
        Clock clock) {

    /** Thrown when a person or another node has taken over the loop since this pass claimed it. */
    public static final class SupersededException extends RuntimeException {
        SupersededException(long loopId) {
            super("Loop " + loopId + " has moved on");
        }
    }

    public StoredLoop load(Loop loop) {
        return storedLoops.load(loop);
    }

    /** Its transaction holds nothing but a lock, so the commit does not wait for the disk. */
    public StoredLoop reload(Loop claimed) {
        TransactionAssertions.requireNoTransaction("Reloading a loop");
        return inTransaction(
                () -> requireCurrent(claimed, storedLoops.lockAndLoad(claimed.id(), Query.ASYNCHRONOUS_COMMIT)));
    }

    public Loop reloadLoopRow(Loop claimed) {
        return callFenced(claimed, () -> loops.find(claimed.id()).orElseThrow());
    }

    /** Runs the writes in one transaction, unless the pass was superseded, for example while its node was frozen. */
    public void runFenced(Loop claimed, Runnable writes) {
        runInTransaction(() -> {
            requireCurrent(claimed);
            writes.run();
        });
    }

    public <T> T callFenced(Loop claimed, Supplier<T> write) {
        return inTransaction(() -> {
            requireCurrent(claimed);
            return write.get();
        });
    }

    public <T> T inTransaction(Supplier<T> work) {
        return requireNonNull(transactions.execute(transaction -> work.get()));
    }

    public void runInTransaction(Runnable work) {
        transactions.executeWithoutResult(transaction -> work.run());
    }

    public void audit(@Nullable Long loopId, AuditEvent event) {
        auditRecords.add(loopId, event);
    }

    private void requireCurrent(Loop claimed) {
        if (!loops.lockIfCurrent(claimed)) {
            throw new SupersededException(claimed.id());
        }
    }

    private static StoredLoop requireCurrent(Loop claimed, Optional<StoredLoop> locked) {
        return locked.filter(stored -> stored.loop().version() == claimed.version())
                .orElseThrow(() -> new SupersededException(claimed.id()));
    }

    /** Applies the events in one transaction, unless the pass has been superseded. */
    public void record(Loop claimed, List<? extends LoopEvent> events) {
        runInTransaction(() -> apply(requireCurrent(claimed, lockFor(claimed.id(), events)), events));
    }

    public void record(Loop claimed, LoopEvent event) {
        record(claimed, List.of(event));
    }

    public StoredLoop recordAndReload(Loop claimed, List<? extends LoopEvent> events) {
        return inTransaction(() -> {
            record(claimed, events);
            return storedLoops.lockAndLoad(claimed.id()).orElseThrow();
        });
    }

    /** Applies events that hold whichever pass has claimed the loop: a person's action, or a write to GitHub. */
    public void recordUnfenced(long loopId, List<? extends LoopEvent> events) {
        runInTransaction(() -> apply(lockFor(loopId, events).orElseThrow(), events));
    }

    /** Replies are recorded one by one, so loading every finding for each would take quadratic time. */
    private Optional<StoredLoop> lockFor(long loopId, List<? extends LoopEvent> events) {
        return events.stream().allMatch(FindingEvent.class::isInstance)
                ? storedLoops.lockAndLoadFindings(
                        loopId,
                        events.stream()
                                .mapToLong(event -> ((FindingEvent) event).findingId())
                                .toArray())
                : storedLoops.lockAndLoad(loopId);
    }

    private void apply(StoredLoop locked, List<? extends LoopEvent> events) {
        save(locked, LoopUpdate.apply(locked, events, clock.instant(), loops::nextId));
        events.forEach(event -> updateSpending(locked.loop(), event));
    }

    /** Changes are saved oldest first, since only one may be prepared, and before the findings that refer to them. */
    private void save(StoredLoop before, LoopUpdate.Result result) {
        StoredLoop after = result.stored();
        long id = after.loop().id();
        if (!after.loop().equals(before.loop())) {
            loops.save(after.loop());
        }
        for (Change change : missingFrom(before.changes(), after.changes())) {
            Optional.ofNullable(result.drafts().get(change.id()))
                    .ifPresent(draft -> changes.add(id, change, draft, after.findings(change::includes)));
            changes.update(change);
        }
        findings.save(id, missingFrom(before.findings(), after.findings()));
        missingFrom(before.reviews(), after.reviews()).forEach(review -> reviews.save(id, review));
        missingFrom(before.requests(), after.requests()).forEach(request -> reviews.saveRequest(id, request));
        missingFrom(requestIds(after), requestIds(before)).forEach(reviews::removeRequest);
        missingFrom(before.recaps(), after.recaps()).forEach(recap -> recaps.save(id, recap));
        missingFrom(before.receipts(), after.receipts()).forEach(receipt -> receipts.save(id, receipt));
        for (Finding finding : result.decided()) {
            Decision decision = requireNonNull(finding.decision());
            SecondOpinion opinion = decision.grounds().secondOpinion();
            auditRecords.add(
                    id,
                    AuditEvent.of(
                                    AuditEvent.Kind.TRIAGE,
                                    AuditEvent.SERVICE,
                                    "Finding %d: %s.".formatted(finding.id(), decision.action()))
                            .with("rule", decision.rule())
                            .with(
                                    "decidedBy",
                                    decision.madeBy() == null
                                            ? null
                                            : decision.madeBy().describe())
                            .with("rationale", decision.rationale())
                            .with(
                                    "evidence",
                                    decision.evidence().isEmpty()
                                            ? null
                                            : decision.evidence().stream()
                                                    .map(Evidence::url)
                                                    .toList())
                            .with("secondOpinion", opinion == null ? null : opinion.verdict()));
        }
    }

    /** Spending is a table of its own, because the daily cap covers all loops. */
    private void updateSpending(Loop loop, LoopEvent event) {
        if (event instanceof ReviewEvent.NewReview review) {
            spending.settle(loop, review.review(), review.dollars());
        } else if (event instanceof ReviewEvent.RequestSettled settled && settled.isRejection()) {
            spending.releaseReservation(loop.id(), settled.reviewer());
        }
    }

    private static List<Long> requestIds(StoredLoop stored) {
        return stored.requests().stream().map(ReviewRequest::id).toList();
    }

    private static <T> List<T> missingFrom(List<T> known, List<T> rows) {
        return rows.stream()
                .filter(Predicate.not(new HashSet<>(known)::contains))
                .toList();
    }
}

package io.reviewloop.facade;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.access.Requester;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Finding;
import io.reviewloop.model.FindingView;
import io.reviewloop.model.History;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Proof;
import io.reviewloop.model.Round;
import io.reviewloop.rules.Spend;
import io.reviewloop.text.VerificationText;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.springframework.stereotype.Service;

/** The part of the facade that tells what a loop has done, and whether its proof still covers the head. */
@Service
public class HistoryService {
    /** An open page asks again every few seconds, and each look at GitHub costs a point. */
    private static final Duration HEAD_IS_FRESH = Duration.ofMinutes(1);

    private final Store store;
    private final Lookups lookups;
    private final Permits permits;
    private final int recapInterval;
    private final Cache<Proof, Optional<CommitId>> heads;

    HistoryService(Store store, Lookups lookups, Permits permits, Policy.Limits limits, Clock clock) {
        this.store = store;
        this.lookups = lookups;
        this.permits = permits;
        this.recapInterval = limits.recapInterval();
        this.heads = Caffeine.newBuilder()
                .expireAfterWrite(HEAD_IS_FRESH)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .build();
    }

    public History get(Requester who, long loopId, int latestRounds) {
        Ledger ledger = store.ledger(permits.read(who, loopId));
        List<Round> rounds = ledger.rounds();
        List<History.Entry> entries = IntStream.iterate(ledger.round(), number -> number >= 0, number -> number - 1)
                .limit(latestRounds)
                .mapToObj(number -> entry(ledger, rounds, number))
                .filter(entry -> entry.round() != null || !entry.findings().isEmpty())
                .toList();
        int nextGate = (ledger.recappedRound() / recapInterval + 1) * recapInterval;
        return new History(rounds, entries, ledger.recaps(), recapInterval, nextGate, Spend.of(rounds));
    }

    private History.Entry entry(Ledger ledger, List<Round> rounds, int number) {
        List<Finding> findings = ledger.findings(finding -> finding.remark().round() == number);
        return new History.Entry(
                number,
                rounds.stream()
                        .filter(round -> round.round() == number)
                        .findFirst()
                        .orElse(null),
                findings.stream().map(FindingView::of).toList(),
                ledger.changes().stream()
                        .flatMap(change -> commit(change, findings).stream())
                        .toList());
    }

    /** Empty if the change fixes none of these findings. */
    private Optional<History.Commit> commit(Change change, List<Finding> findings) {
        List<Long> fixed = findings.stream()
                .filter(finding -> finding.isIn(change))
                .map(Finding::id)
                .toList();
        if (fixed.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new History.Commit(
                fixed,
                store.changes().patchOf(change).text(),
                VerificationText.of(change),
                store.changes().verifyLogOf(change)));
    }

    /** A loop that has ended need not be watched, so this asks GitHub. Empty if there is no proof, or GitHub cannot say. */
    public Optional<CommitId> headNow(Requester who, long loopId) {
        Loop loop = permits.read(who, loopId);
        Proof proof = loop.status().proof();
        return proof == null ? Optional.empty() : heads.get(proof, key -> lookups.headOf(loop));
    }
}

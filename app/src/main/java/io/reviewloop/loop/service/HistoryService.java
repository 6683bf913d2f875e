package io.reviewloop.loop.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.access.Requester;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopHistory;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.messages.VerificationText;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingView;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.springframework.stereotype.Service;

/** Reports what a loop has done, and whether its proof still covers the head commit. */
@Service
public class HistoryService {
    /** An open dashboard page refreshes every few seconds, and each request to GitHub costs a point. */
    private static final Duration HEAD_CACHE_TIME = Duration.ofMinutes(1);

    private final LoopDatabase database;
    private final PullRequestLookup lookups;
    private final LoopAuthorizer authorizer;
    private final int recapInterval;
    private final Cache<Proof, Optional<CommitId>> headCache;

    HistoryService(
            LoopDatabase database,
            PullRequestLookup lookups,
            LoopAuthorizer authorizer,
            LoopPolicy.Limits limits,
            Clock clock) {
        this.database = database;
        this.lookups = lookups;
        this.authorizer = authorizer;
        this.recapInterval = limits.recapInterval();
        this.headCache = Caffeine.newBuilder()
                .expireAfterWrite(HEAD_CACHE_TIME)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .build();
    }

    public LoopHistory get(Requester requester, long loopId, int latestRounds) {
        StoredLoop stored = database.load(authorizer.requireRead(requester, loopId));
        List<Round> rounds = stored.rounds();
        List<LoopHistory.Entry> entries = IntStream.iterate(stored.round(), number -> number >= 0, number -> number - 1)
                .limit(latestRounds)
                .mapToObj(number -> entry(stored, rounds, number))
                .filter(entry -> entry.round() != null || !entry.findings().isEmpty())
                .toList();
        int nextRecapRound = (stored.recappedRound() / recapInterval + 1) * recapInterval;
        return new LoopHistory(rounds, entries, stored.recaps(), recapInterval, nextRecapRound);
    }

    private LoopHistory.Entry entry(StoredLoop stored, List<Round> rounds, int number) {
        List<Finding> findings = stored.findings(finding -> finding.remark().round() == number);
        return new LoopHistory.Entry(
                number,
                rounds.stream()
                        .filter(round -> round.round() == number)
                        .findFirst()
                        .orElse(null),
                findings.stream().map(FindingView::of).toList(),
                stored.changes().stream()
                        .flatMap(change -> commit(change, findings).stream())
                        .toList());
    }

    /** Returns empty if the change fixes none of these findings. */
    private Optional<LoopHistory.Commit> commit(Change change, List<Finding> findings) {
        List<Long> fixed =
                findings.stream().filter(change::includes).map(Finding::id).toList();
        if (fixed.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(new LoopHistory.Commit(
                fixed,
                database.changes().getPatch(change).text(),
                VerificationText.of(change),
                database.changes().getVerifyLog(change)));
    }

    /** Asks GitHub, because an ended loop may not be polled. Returns empty without a proof or a response. */
    public Optional<CommitId> findCurrentHead(Requester requester, long loopId) {
        Loop loop = authorizer.requireRead(requester, loopId);
        Proof proof = loop.status().proof();
        return proof == null ? Optional.empty() : headCache.get(proof, key -> lookups.findHead(loop));
    }
}

package io.reviewloop.loop.service;

import io.reviewloop.workspace.build.BuildLogStore;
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

/** Reports what a loop has done. */
@Service
public record HistoryService(LoopDatabase database, BuildLogStore builds, LoopAuthorizer authorizer, LoopPolicy.Limits limits) {
    public LoopHistory get(Requester requester, long loopId, int latestRounds) {
        StoredLoop stored = database.load(authorizer.requireRead(requester, loopId));
        List<Round> rounds = stored.rounds();
        var builder = new RoundHistoryBuilder(stored, rounds, builds.list(loopId, 0, Integer.MAX_VALUE), database.changes()::getDetails);
        List<LoopHistory.Entry> entries = IntStream.iterate(stored.round(), number -> number >= 0, number -> number - 1)
                .limit(latestRounds)
                .mapToObj(builder::entry)
                .filter(entry -> !entry.isEmpty())
                .toList();
        int recapInterval = limits.recapInterval();
        int nextRecapRound = (stored.recappedRound() / recapInterval + 1) * recapInterval;
        return new LoopHistory(rounds, entries, stored.recaps(), recapInterval, nextRecapRound);
    }
}

package io.reviewloop.loop.service;

import io.reviewloop.access.Requester;
import io.reviewloop.loop.LoopHistory;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.workspace.build.BuildLogStore;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.springframework.stereotype.Service;

/** Reports what a loop has done. */
@Service
public record HistoryService(
        LoopDatabase database, BuildLogStore builds, LoopAuthorizer authorizer, Supplier<LoopPolicy.Limits> limits) {
    public LoopHistory get(Requester requester, long loopId, int latestRounds) {
        StoredLoop stored = database.load(authorizer.requireRead(requester, loopId));
        List<Round> rounds = stored.rounds();
        var builder = new RoundHistoryBuilder(
                stored, rounds, builds.list(loopId, 0, Integer.MAX_VALUE), database.changes()::getDetails);
        List<LoopHistory.Entry> entries = IntStream.iterate(stored.round(), number -> number >= 0, number -> number - 1)
                .limit(latestRounds)
                .mapToObj(builder::entry)
                .filter(entry -> !entry.isEmpty())
                .toList();
        int recapInterval = limits.get().recapInterval();
        int nextRecapRound = (stored.recappedRound() / recapInterval + 1) * recapInterval;
        return new LoopHistory(rounds, entries, stored.recaps(), recapInterval, nextRecapRound);
    }
}

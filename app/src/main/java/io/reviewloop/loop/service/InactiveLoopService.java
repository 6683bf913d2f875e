package io.reviewloop.loop.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.access.Requester;
import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.rules.InactiveLoopRules;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.ids.CommitId;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Service;

/** Reads an inactive loop's pull request when somebody looks at the loop, because polling may have ended. */
@Service
public class InactiveLoopService {
    /** An open dashboard page refreshes every few seconds, and each request to GitHub costs a point. */
    private static final Duration CACHE_TIME = Duration.ofMinutes(1);

    private record Key(long loopId, LoopStatus status) {}

    private final LoopDatabase database;
    private final PullRequestLookup lookups;
    private final PassScheduler scheduler;
    private final LoopAuthorizer authorizer;
    private final Clock clock;
    private final Cache<Key, Optional<CommitId>> heads;

    InactiveLoopService(
            LoopDatabase database,
            PullRequestLookup lookups,
            PassScheduler scheduler,
            LoopAuthorizer authorizer,
            Clock clock) {
        this.database = database;
        this.lookups = lookups;
        this.scheduler = scheduler;
        this.authorizer = authorizer;
        this.clock = clock;
        this.heads = Caffeine.newBuilder()
                .expireAfterWrite(CACHE_TIME)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .build();
    }

    /**
     * Closes the loop if its pull request is no longer open, and returns the current head. Returns empty if the loop is
     * running or closed, or if GitHub does not answer.
     */
    public Optional<CommitId> refresh(Requester requester, long loopId) {
        Loop loop = authorizer.requireRead(requester, loopId);
        LoopState state = loop.status().state();
        return state.isRunning() || state == LoopState.CLOSED
                ? Optional.empty()
                : heads.get(new Key(loopId, loop.status()), key -> read(loop));
    }

    private Optional<CommitId> read(Loop loop) {
        // A repository that was deleted and created again reuses the numbers of its pull requests.
        Optional<PullRequest> found =
                lookups.find(loop).filter(pullRequest -> pullRequest.id().equals(loop.nodeId()));
        found.filter(pullRequest -> !pullRequest.isOpen()).ifPresent(closed -> close(loop, closed));
        return found.map(PullRequest::headOid);
    }

    private void close(Loop loop, PullRequest pullRequest) {
        if (loop.isMonitored()) {
            scheduler.wake(loop.id());
            return;
        }
        InactiveLoopRules.closeUnmonitored(loop.status(), pullRequest)
                .ifPresent(step -> database.runInTransaction(() -> database.loops()
                        .lock(loop.id())
                        .filter(locked -> locked.status().equals(loop.status()))
                        .ifPresent(locked -> database.loops()
                                .updateStatus(
                                        loop.id(), LoopStatus.during(step, database.load(locked)), clock.instant()))));
    }
}

package io.reviewloop.loop.service;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.access.Requester;
import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.springframework.stereotype.Service;

/** Reads the pull request of a loop that has a proof, so that its page can say whether the proof still holds. */
@Service
public class InactiveLoopService {
    /** An open dashboard page refreshes every few seconds, and each request to GitHub costs a point. */
    private static final Duration CACHE_TIME = Duration.ofMinutes(1);

    private record Key(long loopId, LoopStatus status) {}

    private final PullRequestLookup lookups;
    private final LoopAuthorizer authorizer;
    private final Cache<Key, Optional<PullRequest>> pullRequests;

    InactiveLoopService(PullRequestLookup lookups, LoopAuthorizer authorizer, Clock clock) {
        this.lookups = lookups;
        this.authorizer = authorizer;
        this.pullRequests = Caffeine.newBuilder()
                .expireAfterWrite(CACHE_TIME)
                .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
                .build();
    }

    /** Returns empty if the loop has no proof or is closed, or if GitHub does not answer. */
    public Optional<PullRequest> findPullRequest(Requester requester, long loopId) {
        Loop loop = authorizer.requireRead(requester, loopId);
        return loop.status().proof() == null || loop.status().state() == LoopState.CLOSED
                ? Optional.empty()
                : pullRequests.get(new Key(loopId, loop.status()), key -> read(loop));
    }

    private Optional<PullRequest> read(Loop loop) {
        // A repository that was deleted and created again reuses the numbers of its pull requests.
        return lookups.find(loop).filter(pullRequest -> pullRequest.id().equals(loop.nodeId()));
    }
}

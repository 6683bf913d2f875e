package io.reviewloop.ui.webhook;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import java.time.Duration;
import java.time.Instant;
import org.apache.commons.lang3.ObjectUtils;
import org.springframework.stereotype.Component;

/** Lets webhooks cause a few passes of one loop at once. After that, each waits until the quota covers its cost. */
@Component
final class WebhookThrottle {
    private static final int BURST_SIZE = 3;
    private static final int MAX_CACHED_LOOPS = 10_000;

    /** {@code quotaRecoveredAt} is the time by which the quota will have covered all passes so far. */
    private static final class Passes {
        Instant latestAt = Instant.EPOCH;
        Instant quotaRecoveredAt = Instant.EPOCH;
    }

    /** Kept in this node's memory, so that merging a webhook into a scheduled pass needs no database write. */
    private final LoadingCache<Long, Passes> loops =
            Caffeine.newBuilder().maximumSize(MAX_CACHED_LOOPS).build(id -> new Passes());

    /** Returns the time of the pass, reusing a scheduled one. {@code cost} is how long the quota takes to cover one. */
    synchronized Instant schedulePass(long loopId, Instant now, Duration cost) {
        Passes passes = loops.get(loopId);
        if (!passes.latestAt.isAfter(now)) {
            passes.latestAt = ObjectUtils.max(now, passes.quotaRecoveredAt.minus(cost.multipliedBy(BURST_SIZE - 1)));
            passes.quotaRecoveredAt =
                    ObjectUtils.max(now, passes.quotaRecoveredAt).plus(cost);
        }
        return passes.latestAt;
    }
}

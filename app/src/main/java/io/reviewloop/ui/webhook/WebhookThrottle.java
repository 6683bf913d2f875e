package io.reviewloop.ui.webhook;

import java.time.Duration;
import java.time.Instant;

/**
 * Throttles the passes that webhooks cause for one loop. A few may run immediately. After that, each pass waits until
 * the quota covers its cost.
 */
final class WebhookThrottle {
    private static final int BURST_SIZE = 3;

    private Instant latestPassAt = Instant.EPOCH;
    /** The time by which the quota will have covered all passes so far. */
    private Instant quotaRecoveredAt = Instant.EPOCH;

    /**
     * Returns the time of the pass for a webhook that arrives now. A pass that is already scheduled is reused.
     *
     * @param cost how long the quota takes to cover one pass
     */
    synchronized Instant schedulePass(Instant now, Duration cost) {
        if (!latestPassAt.isAfter(now)) {
            latestPassAt = later(now, quotaRecoveredAt.minus(cost.multipliedBy(BURST_SIZE - 1)));
            quotaRecoveredAt = later(now, quotaRecoveredAt).plus(cost);
        }
        return latestPassAt;
    }

    private static Instant later(Instant first, Instant second) {
        return first.isAfter(second) ? first : second;
    }
}

package io.reviewloop.watch;

import java.time.Duration;
import java.time.Instant;

/** Spaces out the looks that webhooks bring for one loop. A few come at once, and after those each waits until its points are earned. */
final class WebhookPace {
    private static final int LOOKS_AT_ONCE = 3;

    private Instant latestLook = Instant.EPOCH;
    /** When all looks so far will have been earned. */
    private Instant earnedAt = Instant.EPOCH;

    /**
     * The time of the look that serves a webhook which arrives now. A look that is still to come serves it too.
     *
     * @param cost the time that it takes to earn one look
     */
    synchronized Instant lookFor(Instant now, Duration cost) {
        if (!latestLook.isAfter(now)) {
            latestLook = later(now, earnedAt.minus(cost.multipliedBy(LOOKS_AT_ONCE - 1)));
            earnedAt = later(now, earnedAt).plus(cost);
        }
        return latestLook;
    }

    private static Instant later(Instant first, Instant second) {
        return first.isAfter(second) ? first : second;
    }
}

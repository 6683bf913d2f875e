package io.reviewloop.watch;

import io.micrometer.core.instrument.Metrics;
import java.util.Locale;

/** What the watch rules did, as the metrics count it. */
enum WatchOutcome {
    STARTED,
    STOPPED,
    REFUSED,
    FAILED;

    void count() {
        Metrics.counter("reviewloop.watch", "outcome", name().toLowerCase(Locale.ROOT))
                .increment();
    }
}
